import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.estimates import correction, frequency
from mlref.trees import sketch

TRAIN = [[100, 1200], [200, 500], [700, 240], [1000, 60]]  # what the experiment draws on average
TEST = [[50, 5400], [100, 2250], [350, 1080], [500, 270]]


def ratio(trained, natural):
    rare, common = correction(trained, natural)
    return common / rare


def probabilities(train, test, correct):
    """The chance of the rare class at each leaf."""
    model = sketch(("leaf", *train), ["rare", "common"])
    if correct:
        model = model.corrected(dict(zip(["rare", "common"], np.sum(test, axis=0), strict=True)))
    table = model.predict_proba({"leaf": [str(n + 1) for n in range(len(train))]})
    return table[:, list(model.classes_).index("rare")]


def scores(train, test, correct):
    says_rare, (rare, common) = probabilities(train, test, correct) > 0.5, np.transpose(test)
    return np.where(says_rare, common, rare).sum() / np.sum(test), says_rare @ rare / rare.sum()


@pytest.mark.points(2)
def test_oversampling_ratio(answer, rng):
    cases = [Case([50, 50], [10, 50], gives=5)]
    for size in sizes(3, 90):
        trained = [rng.randint(2, size), rng.randint(2, size)]
        natural = [rng.randint(1, size), rng.randint(2 * size, 9 * size)]
        cases.append(Case(trained, natural, gives=ratio(trained, natural)))
    check(answer.oversampling_ratio, cases)


@pytest.mark.points(2)
def test_a_corrected_leaf(answer, rng):
    cases = [Case([10, 3], 5, gives=0.4)]
    for size in sizes(2, 40):
        leaf, o = [rng.randint(1, size), rng.randint(0, size)], rng.randint(2, 9)
        cases.append(Case(leaf, o, gives=frequency(leaf * correction([1, 1], [1, o]))[0]))
    check(answer.corrected, cases)


@pytest.mark.points(4)
def test_the_experiment(answer, rng):
    example = [[10, 3], [2, 9]], [[5, 10], [1, 20]]
    cases = [Case(*example, False, gives=(11 / 36, 5 / 6)), Case(*example, True, gives=(1 / 6, 0))]
    for size in sizes(4, 30):
        leaves = range(2 + size // 8)
        train = [[rng.randint(1, size), rng.randint(1, size)] for _ in leaves]
        test = [[rng.randint(1, size // 2), rng.randint(size // 2, size)] for _ in leaves]
        for correct in (False, True):
            if not np.isclose(probabilities(train, test, correct), 0.5).any():
                cases.append(Case(train, test, correct, gives=scores(train, test, correct)))
    check(answer.scores, cases)


@pytest.mark.points(2)
def test_the_conclusion(answer):
    letter = str(answer.conclusion()).strip().upper()
    before, after = scores(TRAIN, TEST, False), scores(TRAIN, TEST, True)
    cases = [Case(TRAIN, TEST, False, gives=before), Case(TRAIN, TEST, True, gives=after)]
    try:
        check(answer.scores, cases)
    except AssertionError:
        pytest.fail("A conclusion counts once the experiment works.")
    signs = {"A": [-1, 1], "B": [-1, -1], "C": [1, 1], "D": [1, -1]}
    if signs.get(letter) != np.sign(np.subtract(after, before)).tolist():
        pytest.fail(f"The experiment does not bear out {letter!r}. Run the file, and look again.")


@mistake("oversampling_ratio", "The ratio is upside down. The training odds go on top.")
def upside_down(got, expected, trained, natural):
    return same(got, 1 / expected)


@mistake("oversampling_ratio", "That compares shares of all the rows. Compare rare / common.")
def shares_for_odds(got, expected, trained, natural):
    return same(got, frequency(trained)[0] / frequency(natural)[0])


@mistake("corrected", "That makes the rare class likelier still. It is the common rows that grow.")
def wrong_class_scaled(got, expected, leaf, o):
    return same(got, frequency(np.multiply(leaf, [o, 1]))[0])


@mistake(
    "corrected", "That divides the probability by o. Scale the common count, then take shares."
)
def probability_scaled(got, expected, leaf, o):
    return same(got, frequency(leaf)[0] / o)


@mistake("scores", "The test rows are choosing what each leaf predicts. The training rows choose.")
def labels_from_the_test(got, expected, train, test, correct):
    return same(got, scores(test, test, False))


@mistake("scores", "The second score is the precision. Recall divides by all the rare test rows.")
def precision(got, expected, train, test, correct):
    flagged = np.array(test)[probabilities(train, test, correct) > 0.5]
    return same(got, (expected[0], flagged[:, 0].sum() / max(flagged.sum(), 1)))
