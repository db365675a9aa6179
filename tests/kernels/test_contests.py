"""The sums of squares and the winners, against working everything out again."""

import numpy as np
import pytest

from mlref.kernels.contests import Contest, sums_of_squares


@pytest.mark.parametrize("seed", range(3))
def test_the_sums_are_those_of_every_pair(seed):
    rules, rows = np.random.default_rng(seed).integers(9, size=(2, 300, 3)).astype(float)
    parts = list(sums_of_squares(lambda j, a, x: (j + 1) * (a[:, None] - x), rules, rows))
    assert sum(len(rules[part]) for part, _ in parts) == 300 and len(parts) > 1
    for part, sums in parts:
        assert (sums == (((rules[part, None] - rows) * [1, 2, 3]) ** 2).sum(axis=-1)).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_winners_are_those_of_the_whole_table(seed):
    random = np.random.default_rng(seed)
    table = random.integers(6, size=(5, 20))
    contest = Contest(table.copy())
    for rule in random.integers(5, size=40):
        tried, foreseen = table.copy(), contest.winner.copy()
        tried[rule] = random.integers(6, size=20)
        rows, winners = contest.changes(rule, tried[rule])
        foreseen[rows] = winners
        assert (foreseen == tried.argmin(axis=0)).all()
        if random.random() < 0.5:
            contest.accept()
            table = tried
        assert (contest.winner == table.argmin(axis=0)).all()
