import numpy as np
import pytest

from mlref.course import ATTRIBUTES, Case, check, gain, labels, mistake, same, sizes, textbook
from mlref.criteria import information_gain
from mlref.estimates import shares


def with_missing(rng):
    return [rng.choices([*ATTRIBUTES["hue"], None], k=n) for n in sizes(2, 16)]


def membership(values):
    """A row for each known value, with 1 for the rows that have it."""
    names = sorted(set(values) - {None})
    return names, np.array([[float(value == name) for value in values] for name in names])


def discounted(values, classes):
    table = membership(values)[1].reshape(-1, len(values)) @ membership(classes)[1].T
    return information_gain(table) * table.sum() / len(values)


def divided(values, weights, share=shares):
    names, member = membership(values)
    unknown = np.outer(share(member @ weights), 1 - member.sum(axis=0))
    return dict(zip(names, (member + unknown) * weights, strict=True))


@pytest.mark.points(4)
def test_gain_with_unknowns(answer, rng):
    rows, classes = textbook()
    outlook = [None if day == 12 else row["outlook"] for day, row in enumerate(rows, 1)]
    columns = [([None], ["yes"]), *((v, labels(rng, len(v))) for v in with_missing(rng))]
    cases = [Case(*column, gives=discounted(*column)) for column in columns]
    check(answer.gain_with_unknowns, [Case(outlook, classes, gives=0.199041), *cases])


@pytest.mark.points(3)
def test_sharing_out_whole_rows(answer, rng):
    columns = [(values, [1] * len(values)) for values in with_missing(rng) if any(values)]
    check(answer.share_out, [Case(*column, gives=divided(*column)) for column in columns])


@pytest.mark.points(3)
def test_sharing_out_weighted_rows(answer, rng):
    columns = [(v, rng.choices([0.25, 0.5, 1, 2], k=len(v))) for v in with_missing(rng) if any(v)]
    check(answer.share_out, [Case(*column, gives=divided(*column)) for column in columns])


@mistake("gain_with_unknowns", "None has been given a branch of its own. Leave those rows out.")
def missing_as_a_value(got, expected, values, classes):
    whole = gain(values, classes)
    return same(got, whole) or same(got, whole * (1 - values.count(None) / len(values)))


@mistake("gain_with_unknowns", "{got} is the known rows' gain. Multiply it by their fraction.")
def not_discounted(got, expected, values, classes):
    return same(got * (1 - values.count(None) / len(values)), expected)


@mistake("share_out", "The branches have equal shares. A heavier branch must get more.")
def equal_shares(got, expected, values, weights):
    return same(got, divided(values, weights, lambda known: shares(known > 0)))


@mistake("share_out", "Some weight is lost. Divide by the weight of the known rows, not of all.")
def shares_of_all_rows(got, expected, values, weights):
    return same(got, divided(values, weights, lambda known: known / sum(weights)))


@mistake("share_out", "The shares come from counting the rows. Add up their weights instead.")
def counts_for_weights(got, expected, values, weights):
    return same(got, divided(values, weights, lambda _: shares(membership(values)[1].sum(axis=1))))
