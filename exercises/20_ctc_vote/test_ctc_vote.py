import math
import statistics

import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.induction import LEAF
from mlref.preprocessing import samples_for_coverage
from mlref.trees import vote


def agreed(proposals):
    column, threshold = zip(*(proposal or (LEAF, np.nan) for proposal in proposals), strict=True)
    tests = vote(np.zeros(len(column), int), np.array(column), np.array(threshold), nodes=1)
    return None if tests.column[0] == LEAF else (tests.column[0].item(), tests.threshold[0].item())


@pytest.mark.points(2)
def test_lower_median(answer, rng):
    lists = [rng.sample(range(1, 100), size) for size in sizes(1, 12)]
    lists += [[4, 9, 2, 9, 9], [3, 8, 3, 5, 3]]
    cases = [Case(values, gives=agreed([(0, value) for value in values])[1]) for values in lists]
    check(answer.lower_median, [Case([7, 1, 9, 5], gives=5), *cases])


@pytest.mark.points(5)
def test_the_vote(answer, rng):
    cases = [Case([(2, 7.0), (0, 1.0), (2, 5.0), None], gives=(2, 5.0))]
    cases += [Case([None, None], gives=None), Case([None, (1, 4.5), None], gives=(1, 4.5))]
    cases.append(Case([(0, 1.0), (1, 6.0), (0, 2.0), (1, 6.0), (1, 6.0)], gives=(1, 6.0)))
    for size in sizes(2, 14):
        tests = [(rng.randrange(3), half / 2) for half in rng.sample(range(1, 60), size)]
        proposals = [test if rng.random() < 0.75 else None for test in tests]
        cases.append(Case(proposals, gives=agreed(proposals)))
    check(answer.vote, cases)


@pytest.mark.points(3)
def test_samples_needed(answer, rng):
    pairs = [(rng.choice([0.8, 0.9, 0.95, 0.99]), percent / 100) for percent in sizes(1, 85)]
    cases = [Case(*pair, gives=samples_for_coverage(*pair)) for pair in [(0.9, 0.8), *pairs]]
    check(answer.samples_needed, [Case(0.99, 0.1, gives=44), *cases])


@mistake("lower_median", "{got} is halfway between the two in the middle. Give the lower one.")
def halfway(got, expected, values):
    return same(got, statistics.median(values))


@mistake("lower_median", "{got} is the upper of the two in the middle. Give the lower one.")
def upper_median(got, expected, values):
    return same(got, statistics.median_high(values))


@mistake("lower_median", "That is the middle of the list as it came. Sort it first.")
def not_sorted(got, expected, values):
    return same(got, values[(len(values) - 1) // 2])


@mistake("vote", "A leaf cannot win the vote. The node is a leaf only if every proposal is None.")
def leaves_vote(got, expected, proposals):
    return got is None and None in proposals


@mistake("vote", "The median is over every column's thresholds. Use only the winner's.")
def all_thresholds(got, expected, proposals):
    return same(got, agreed([(expected[0], test[1]) for test in proposals if test]))


@mistake("vote", "Two columns tie here, and the one with the lower number should win.")
def wrong_one_of_equals(got, expected, proposals):
    columns = [test[0] for test in proposals if test]
    return got[0] != expected[0] and columns.count(got[0]) == columns.count(expected[0])


@mistake("samples_needed", "{got} falls just short of the coverage. Round up.")
def rounded_down(got, expected, coverage, fraction):
    return 3 <= got == expected - 1


@mistake("samples_needed", "That would cover the rows, but CTC always draws at least 3.")
def fewer_than_three(got, expected, coverage, fraction):
    return 0 < got < 3 == expected


@mistake("samples_needed", "Subsamples overlap, so their fractions cannot simply be added up.")
def no_overlap(got, expected, coverage, fraction):
    return got == max(3, math.ceil(coverage / fraction))
