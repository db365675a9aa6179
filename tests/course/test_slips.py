"""Wrong answers that differ from a model solution only on a few inputs must still lose marks."""

import pytest

from mlref.course.exercise import find_exercises
from mlref.course.results import score
from tests.course.answers import edited, quickly_marked

SLIPS = {  # the exercise and the slip: a piece of the solution, and what is written in its place
    "3 sets a count instead of adding to it": ("] += 1", "] = 1"),
    "4 splits rows that differ, though nothing is gained": (
        "attribute = best_attribute(rows, classes)\n"
        "    values = [row[attribute] for row in rows]\n"
        "    if gain(values, classes) == 0:",
        "varied = [{a: r[a] for a in r if any(o[a] != r[a] for o in rows)} for r in rows]\n"
        "    attribute = varied[0] and best_attribute(varied, classes)\n"
        "    values = [row[attribute] for row in rows] if attribute else []\n"
        "    if len(set(classes)) == 1 or not attribute:",
    ),
    "4 stops at one class or one value": (
        "gain(values, classes) == 0",
        "len(set(classes)) == 1 or len(set(values)) == 1",
    ),
    "4 stops at a small gain": ("classes) == 0", "classes) < 0.01"),
    "5 counts every lost row as right": ("row, default) ==", "row, truth) =="),
    "8 makes folds of its own": (
        "for fold in folds:",
        "for fold in (range(f, len(rows), len(folds)) for f in range(len(folds))):",
    ),
    "8 averages the folds' accuracies": (
        "for i in fold)",
        "for i in fold) / len(fold) / len(folds) * len(rows)",
    ),
    "12 passes a p-value that is on the bar": (">= level", "> level"),
    "12 counts equal p-values once": (
        "level / (m - done)",
        "level / max(len(set(pvalues)) - done, 1)",
    ),
    "12 takes the level to be 0.05": (">= level", ">= 0.05"),
    "15 judges against the unpruned subtree": ("<= sum(wrong)", "<= errors(tree, held_out)"),
    "16 judges against the unpruned subtree": ("cost(subtree)", "cost(tree)"),
    "17 leaves out a rate that is on the limit": ("rate <= limit", "rate < limit"),
    "17 leaves 1 - R out of the standard error": (" * (1 - best)", ""),
    "18 drops the first condition that helps": (
        "min(shorter, key=rate)",
        "min(shorter, key=lambda some: rate(some) > rate(conditions))",
    ),
    "19 counts the classes that are left": ("(rows, left, k)", "(rows, left, len(set(left)))"),
    "20 counts equal values once": ("(len(values) - 1)", "(len(set(values)) - 1)"),
    "20 counts equal proposals once": ("len(thresholds[column])", "len(set(thresholds[column]))"),
    "22 leaves out a factor of 0": ("in own) / len(own)", "in own) / len(own) or 1"),
    "23 subtracts the first logarithm": ("max(logs)", "logs[0]"),
    "24 counts equal values once": ("len(known) - 1", "len(set(known)) - 1"),
    "24 counts equal centres once": ("/ len(values)", "/ len(set(values))"),
    "24 skips only a leading None": (
        "[value for value in values if value is not None]",
        "values[values[0] is None :]",
    ),
    "26 knows two classes": ("zip(sizes, tables, strict=True)", "zip(sizes, tables[:2])"),
    "26 knows two values": ("information_gain(t)", "information_gain(t[:2])"),
    "27 knows two parents": ("in parents)", "in parents[:2])"),
    "28 follows only short paths": ("for _ in families", "for _ in range(2)"),
    "28 removes only one given variable": ("set(given)", "set(given[:1])"),
    "28 keeps only one given variable's ancestors": ("*given]", "*given[:1]]"),
    "31 needs a parent for BIC": ("(len(table[0]) - 1)", "(len(table[1]) - 1)"),
    "31 needs a parent for K2": ("r = len(table[0])", "r = len(table[1])"),
    "32 runs out of candidates": ("min(most, len(candidates))", "most"),
    "32 adds the first candidate that helps": (
        "key=scores.get",
        "key=lambda some: scores[some] > scores[parents]",
    ),
    "34 knows two classes": ("len(classes[0]) for _ in terms[0]]", "2 for _ in terms[0]]"),
    "35 counts equal truth levels once": ("range(len(truths))", "range(len(set(truths)))"),
    "35 knows two terms": ("in terms)", "in terms[:2])"),
    "36 has no crisp test in a tree": (
        "left(row[column], threshold, width)",
        "min(max(0.5 - (row[column] - threshold) / width, 0), 1)",
    ),
    "37 splits on a lead of just epsilon": ("second > epsilon", "second >= epsilon"),
    "37 splits when epsilon is just tau": ("epsilon < tau", "epsilon <= tau"),
    "37 overlooks a runner-up that ties": ("sorted([0, *gains])", "sorted([0, *set(gains)])"),
    "41 stops at M = 3": ("len(conditions) + 1", "4"),
    "41 uses only the first chosen condition": ("[*chosen,", "[chosen[0],"),
    "45 follows the strongest member": (
        "totals[pick] += alpha",
        "totals[pick] = max(totals[pick], alpha)",
    ),
}


@pytest.mark.parametrize("seed", ["", "grading"], ids=["at home", "in the grader"])
@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_loses_marks(slip, seed):
    [exercise] = find_exercises(only=slip.split()[:1])
    results = quickly_marked(exercise, edited(exercise, *SLIPS[slip]), seed)
    assert score(results) < 10
    assert not any("could not load" in r.message or "NameError" in r.message for r in results)
