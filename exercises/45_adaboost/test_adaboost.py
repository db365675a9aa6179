import math

import numpy as np
import pytest

from mlref.course import CLASSES, Case, check, mistake, same, sizes
from mlref.ensembles import reweighted, say, weighted_error


def rounds(rng):
    """Weights, which rows are wrong, and the say of a member that is better than guessing."""
    for n in sizes(3, 12, n=120):
        weights = [rng.randint(1, 5) for _ in range(n)]
        wrong = [rng.random() < 0.3 for _ in range(n)]
        if 0 < (error := weighted_error(np.array(weights), np.array(wrong))) < 0.5:
            yield weights, wrong, say(error)


@pytest.mark.points(3)
def test_say(answer, rng):
    cases = [Case(weights, wrong, gives=alpha) for weights, wrong, alpha in rounds(rng)]
    check(answer.say, [Case([3, 1, 1], [False, False, True], gives=math.log(4)), *cases])


@pytest.mark.points(4)
def test_reweight(answer, rng):
    cases = [
        Case(weights, wrong, alpha, gives=reweighted(np.array(weights), np.array(wrong), alpha))
        for weights, wrong, alpha in rounds(rng)
    ]
    check(answer.reweight, cases)


def election(rng, others):
    """The winner's say is a little more than all the rest, and is shared by one or two members."""
    winner, *losers = rng.sample(CLASSES, 3)
    ballots = [(rng.choice(losers), rng.randint(1, 20) / 10) for _ in range(others)]
    backers = rng.randint(1, 2)
    ballots += [(winner, round(sum(alpha for _, alpha in ballots) / backers + 0.1, 2))] * backers
    rng.shuffle(ballots)
    return Case(*map(list, zip(*ballots, strict=True)), gives=winner)


@pytest.mark.points(3)
def test_vote(answer, rng):
    check(answer.vote, [election(rng, others) for others in sizes(1, 7)])


@mistake("say", "The error is the share of the weight that is wrong, not the share of the rows.")
def rows_counted(got, expected, weights, wrong):
    return same(got, say(np.mean(wrong)))


@mistake("say", "{got} is half the say. Some books halve it, but they also shrink the right rows.")
def halved(got, expected, weights, wrong):
    return same(got, expected / 2)


@mistake("say", "The logarithm is the natural one, math.log, and not math.log2.")
def in_bits(got, expected, weights, wrong):
    return same(got, expected / math.log(2))


@mistake("reweight", "The rows that the member got wrong are the ones to make heavier.")
def right_rows_raised(got, expected, weights, wrong, alpha):
    return same(got, reweighted(np.array(weights), ~np.array(wrong), alpha))


@mistake("reweight", "Scale the weights back, so that their total is what it was before.")
def not_scaled_back(got, expected, weights, wrong, alpha):
    return same(np.divide(got, sum(got)), np.divide(expected, sum(expected)))


@mistake("vote", "{got} has the most members, but a vote is worth its member's say.")
def heads_counted(got, expected, picks, says):
    return picks.count(got) == max(map(picks.count, picks))
