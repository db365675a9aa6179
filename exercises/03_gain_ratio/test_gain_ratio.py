import numpy as np
import pytest

from mlref.course import Case, check, count_tables, mistake, same
from mlref.criteria import entropy, gain_ratio, information_gain, split_information

OUTLOOK = [[2, 3], [4, 0], [3, 2]]
CHANCE = 0.04  # five standard errors of a mean of 300 trials


def noise(n_values, n_rows):
    cells = np.full(2 * n_values, 1 / (2 * n_values))
    tables = np.random.default_rng(0).multinomial(n_rows, cells, 3000).reshape(-1, n_values, 2)
    return information_gain(tables).mean(), gain_ratio(tables).mean()


@pytest.mark.points(2)
def test_split_information(answer, rng):
    cases = [Case(table, gives=split_information(table)) for table in count_tables(rng, least=0)]
    check(answer.split_information, [Case(OUTLOOK, gives=1.577406), *cases])


@pytest.mark.points(3)
def test_gain_ratio(answer, rng):
    tables = [[[2, 1]], [[0, 0], [1, 3]], *count_tables(rng)]
    cases = [Case(table, gives=gain_ratio(table)) for table in tables]
    check(answer.gain_ratio, [Case(OUTLOOK, gives=0.156428), *cases])


@pytest.mark.points(3)
def test_the_experiment(answer, rng):
    settings = [(k, rng.randint(14, 30)) for k in (2, rng.randint(5, 9), rng.randint(20, 30))]
    settings += [(5, 20), (30, 28)]
    check(answer.noise_scores, [Case(*s, gives=noise(*s)) for s in settings], tolerance=CHANCE)


@pytest.mark.points(2)
def test_the_conclusion(answer):
    letter = str(answer.conclusion()).strip().upper()
    few, many = noise(2, 20), noise(16, 20)
    try:
        check(answer.noise_scores, [Case(2, 20, gives=few), Case(16, 20, gives=many)], CHANCE)
    except AssertionError:
        pytest.fail("A conclusion counts once the experiment works.")
    gain, ratio = np.divide(many, few)
    holds = {"A": max(gain, ratio) < 2, "B": gain > 2 > ratio}
    holds |= {"C": gain > ratio > 2, "D": ratio > gain > 2}
    if not holds.get(letter):
        pytest.fail(f"The experiment does not bear out {letter!r}. Run the file, and look again.")


@mistake("split_information", "That is the entropy of the classes. Use the sizes of the branches.")
def entropy_of_the_classes(got, expected, table):
    return same(got, entropy(np.sum(table, axis=0)))


@mistake("gain_ratio", "The ratio is upside down. The gain goes on top.")
def upside_down(got, expected, table):
    return got == pytest.approx(1 / expected)


@mistake("gain_ratio", "All the rows take one branch, so the split information is 0. Give 0.")
def divides_by_zero(got, expected, table):
    return split_information(table) == 0 and (isinstance(got, ZeroDivisionError) or np.isnan(got))


@mistake("noise_scores", "Every branch has the same counts. [[0, 0]] * n is one list n times over.")
def one_list_for_all_branches(got, expected, n_values, n_rows):
    return same(got, (0, 0))
