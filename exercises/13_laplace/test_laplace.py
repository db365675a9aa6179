import numpy as np
import pytest

from mlref.course import Case, check, count_tables, mistake, same
from mlref.estimates import frequency, laplace, m_estimate


@pytest.mark.points(4)
def test_laplace(answer, rng):
    leaves = [[0, 0, 0], [4, 0, 1], *(table[0] for table in count_tables(rng, least=0))]
    cases = [Case(leaf, gives=laplace(leaf)) for leaf in leaves]
    check(answer.laplace, [Case([5, 0], gives=[6 / 7, 1 / 7]), *cases])


@pytest.mark.points(4)
def test_m_estimate(answer, rng):
    cases = [Case([3, 0], 2, [0.6, 0.4], gives=[0.84, 0.16])]
    for leaf, *_ in count_tables(rng, least=0):
        tenths = np.diff([0, *sorted(rng.sample(range(1, 10), len(leaf) - 1)), 10])
        m, prior = rng.choice([0.5, 2, 3, 10]), (tenths / 10).tolist()
        cases.append(Case(leaf, m, prior, gives=m_estimate(leaf, m, prior)))
    check(answer.m_estimate, cases)


@pytest.mark.points(2)
def test_ranking_leaves(answer, rng):
    cases = [Case([[1, 0], [2, 6], [45, 5]], gives=[[45, 5], [1, 0], [2, 6]])]
    for table in count_tables(rng):
        leaves = [*table, [1] + [0] * (len(table[0]) - 1)]
        first = laplace(leaves)[:, 0]
        if len(set(first.round(9))) == len(leaves):
            cases.append(Case(leaves, gives=np.array(leaves)[np.argsort(-first)]))
    check(answer.ranked, cases)


@mistake("laplace", "These add up to more than 1. There are k pseudo-counts, so divide by n + k.")
def one_row_in_all(got, expected, counts):
    return same(got, np.add(counts, 1) / (sum(counts) + 1))


@mistake("laplace", "n + 2 is right only for two classes. k is the length of the list.")
def always_two_classes(got, expected, counts):
    return same(got, np.add(counts, 1) / (sum(counts) + 2))


@mistake("m_estimate", "The prior is not used. It says how the m pseudo-counts are shared out.")
def equal_prior(got, expected, counts, m, prior):
    return same(got, m_estimate(counts, m))


@mistake("m_estimate", "That imagines m rows of each class. There are m in all.")
def m_of_each(got, expected, counts, m, prior):
    return same(got, m_estimate(counts, m * len(counts)))


@mistake("ranked", "That is the order by plain frequency, which trusts a tiny pure leaf most.")
def by_frequency(got, expected, leaves):
    return sorted(got) == sorted(leaves) and all(np.diff(frequency(got)[:, 0]) <= 0)


@mistake("ranked", "The order is backwards. The highest estimate comes first.")
def lowest_first(got, expected, leaves):
    return same(got, expected[::-1])
