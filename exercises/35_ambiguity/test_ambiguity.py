import math

import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.fuzzy import ambiguity, subsethood


def degrees(rng, n):
    return [tenths / 10 for tenths in rng.sample(range(1, 11), n)]


@pytest.mark.points(3)
def test_truth(answer, rng):
    pairs = [(degrees(rng, n), degrees(rng, n)) for n in sizes(1, 8)]
    check(answer.truth, [Case(a, b, gives=subsethood(a, b)) for a, b in pairs])


@pytest.mark.points(4)
def test_ambiguity(answer, rng):
    lists = [[0.4, 0.8], [0.6, 0.3, 0.6], *(degrees(rng, n) for n in sizes(2, 6))]
    check(answer.ambiguity, [Case(truths, gives=ambiguity(truths)) for truths in lists])


@pytest.mark.points(3)
def test_classify(answer, rng):
    cases = []
    for _ in range(12):  # built around the answer: a is the weakest term, and d the strongest
        row = dict(zip("abcd", sorted(degrees(rng, 4)), strict=True))
        rules = [(["d", "c"], "swim"), (["b", "d"], "swim"), (rng.sample(list("acd"), 3), "walk")]
        rng.shuffle(rules)
        cases.append(Case(rules, row, gives={"swim": row["c"], "walk": row["a"]}))
    check(answer.classify, cases)


@mistake("truth", "{got} is the truth of the converse. Divide by the size of the premise.")
def converse(got, expected, premise, conclusion):
    return same(got, subsethood(conclusion, premise))


@mistake("ambiguity", "Ambiguity uses the natural logarithm, not log2.")
def in_bits(got, expected, truths):
    return same(got, expected / math.log(2))


@mistake("ambiguity", "Divide the truth levels by the largest, not by their sum.")
def divided_by_the_sum(got, expected, truths):
    return same(got, expected * max(truths) / sum(truths))


@mistake("classify", "A class takes its strongest rule, not the sum of its rules.")
def summed(got, expected, rules, row):
    return same(got["swim"], row["b"] + row["c"])
