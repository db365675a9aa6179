"""The working of the rule learners, in words."""

from itertools import zip_longest
from typing import TYPE_CHECKING

from mlref.backend import Array
from mlref.data import Header
from mlref.estimates import first_best
from mlref.induction.narration import census
from mlref.working import Figures, Formula, Step, Trace, Working, amount, decimal

if TYPE_CHECKING:
    from mlref.rules.cn2 import Candidate
    from mlref.rules.rule_list import Premise, Rule
    from mlref.rules.tree_rules import Trial

MOST_RULES = 10
"""How many rules a working tells for each level of depth that is asked for."""


def premise(conditions: "Premise", header: Header) -> str:
    """Conditions in words."""
    return " and ".join(condition.text(header) for condition in conditions) or "no condition"


def beam_search(trace: Trace, met: "list[Candidate]", rules: "list[Rule]") -> None:
    """CN2's search for the last of the rules."""
    if len(trace.steps) >= MOST_RULES * trace.depth:
        return
    lines = []
    for conditions, _, n, accuracy in met:
        label = str(trace.header.classes[first_best(n)])
        figures = amount(n.max()), amount(n.sum()), decimal(accuracy)
        lines.append([premise(conditions, trace.header), label, *figures])
    head = ["the beam, step by step", "class", "right", "covered", "Laplace accuracy"]
    table = Figures(head, lines)
    _add_rule(trace, f"Rule {len(rules)}", table, f"The best is: {rules[-1].text(trace.header)}.")


def simplifying(trace: Trace, rounds: "list[Trial]", label: int) -> None:
    """The conditions that are dropped from one rule of a tree."""
    if len(trace.steps) >= MOST_RULES * trace.depth:
        return
    header = trace.header
    steps: list[Step] = []
    for trial, following in zip_longest(rounds, rounds[1:]):
        names = [f"without {test.text(header)}" for test in trial.tests] + ["as it stands"]
        figures = zip(names, trial.rows, trial.errors, trial.rate, strict=True)
        lines = [[name, amount(n), amount(e), decimal(rate)] for name, n, e, rate in figures]
        steps.append(Figures(["", "rows", "errors", "pessimistic rate"], lines))
        if following:
            (dropped,) = set(trial.tests) - set(following.tests)
            steps.append(f"Drop {dropped.text(header)}.")
    end = f"Nothing more can be dropped. What is left is: {premise(rounds[-1].tests, header)}."
    title = f"If {premise(rounds[0].tests, header)} then {header.classes[label]}"
    _add_rule(trace, title, *steps, end)


def _add_rule(trace: Trace, title: str, *steps: Step) -> None:
    trace.section(title, *steps)
    if len(trace.steps) == MOST_RULES * trace.depth:
        trace.add(f"The working stops after {len(trace.steps)} rules; for more, raise its depth.")


def prediction(header: Header, tried: "list[Rule]", cells: Array, answer: Array) -> Working:
    """Why one row gets its answer from the last of the rules that were tried."""
    *passed, rule = tried
    steps: list[Step] = []
    for number, earlier in enumerate(passed[:MOST_RULES], 1):
        failed = next(test for test in earlier.conditions if not test.holds(cells)[0])
        steps.append(f"Rule {number} does not apply: it needs {failed.text(header)}.")
    if len(passed) > MOST_RULES:
        steps.append(f"Nor do the next {len(passed) - MOST_RULES:,}.")
    taken = census(rule.counts, header)
    steps.append(f"Rule {len(tried)} applies: {rule.text(header)}. It took {taken}.")
    for label, n, p in zip(header.classes, rule.counts, answer, strict=True):
        estimate = f"({amount(n)} + 1) / ({amount(rule.counts.sum())} + {len(answer)})"
        steps.append(Formula(f"P({label})", [estimate], p))
    steps.append(f"The prediction is {header.classes[first_best(answer)]}.")
    return Working("Classifying one row", steps, {"probabilities": answer})
