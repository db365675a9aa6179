"""The working of the rule learners, in words."""

from itertools import zip_longest
from typing import TYPE_CHECKING

from mlref.backend import Array
from mlref.data import Header
from mlref.estimates import first_best
from mlref.induction.narration import census
from mlref.working import (
    MOST_LINES,
    Figures,
    Formula,
    Step,
    Trace,
    Working,
    abridged,
    amount,
    decimal,
    fraction,
    short_table,
)

if TYPE_CHECKING:
    from mlref.rules.cn2 import Candidate, SignificanceTest
    from mlref.rules.rule_list import Premise, Rule
    from mlref.rules.subset import Message, Move
    from mlref.rules.tree_rules import Trial

MOST_RULES = 10
"""How many rules a working tells for each level of depth that is asked for."""


def premise(conditions: "Premise", header: Header) -> str:
    """Conditions in words."""
    return " and ".join(condition.text(header) for condition in conditions) or "no condition"


def beam_search(
    trace: Trace, met: "list[Candidate]", rules: "list[Rule]", test: "SignificanceTest"
) -> None:
    """CN2's search for the last of the rules."""
    if len(trace.steps) >= MOST_RULES * trace.depth:
        return
    lines = []
    for conditions, _, n, merit in met:
        label = str(trace.header.classes[first_best(n)])
        figures = [amount(n.max()), amount(n.sum()), decimal(round(merit % 1, 12))]
        if test.critical:
            figures.append(f"{test.G(n):.2f}{'*' * (merit > 1)}" if conditions else "")
        lines.append([premise(conditions, trace.header), label, *figures])
    head = ["the beam, step by step", "class", "right", "covered", "Laplace accuracy", "G"]
    steps: list[Step] = [Figures(head[: len(lines[0])], lines)]
    if test.critical:
        steps.append(
            f"A rule is significant (*) if its likelihood ratio G is at least {test.critical:.2f}, "
            f"by chi-square with {test.freedom} degree{'s' * (test.freedom > 1)} of freedom."
        )
    steps.append(f"The best is: {rules[-1].text(trace.header)}.")
    if test.critical and rules[-1].conditions:
        n, left = rules[-1].counts, test.left
        terms = [
            f"{amount(n_c)} × ln({amount(n_c)} / ({amount(n.sum())} × {fraction(m, left.sum())}))"
            for n_c, m in zip(n, left, strict=True)
            if n_c
        ]
        steps.append(Formula("G", [f"2 × ({abridged(terms, ' + ')})"], float(test.G(n))))
    _add_rule(trace, f"Rule {len(rules)}", *steps)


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


def choosing(
    trace: Trace,
    label: int,
    premises: "list[Premise]",
    bits: list[float],
    start: "Message",
    moves: "list[Move]",
    chosen: Array,
) -> None:
    """The search for the subset of one class's rules that has the least description length."""
    if len(trace.steps) >= MOST_RULES * trace.depth:
        return

    def line(name: str, message: "Message", verdict: str) -> list[str]:
        errors = message.false_positives, message.false_negatives
        lengths = message.theory, message.exceptions, message.length
        return [name, *map(amount, errors), *(f"{abs(n):.2f}" for n in lengths), verdict]

    listed = (
        [f"{number}. {premise(tests, trace.header)}", f"{cost:.2f}"]
        for number, (tests, cost) in enumerate(zip(premises, bits, strict=True), 1)
    )
    tries = [line("all the rules", start, "")]
    for rule, sign, message, is_made in moves[:MOST_LINES]:
        name = f"{'take out' if sign < 0 else 'put back'} {rule + 1}"
        tries.append(line(name, message, "yes" if is_made else "no"))
    head = ["", "FP", "FN", "theory", "exceptions", "length", "shorter"]
    kept = abridged([str(place + 1) for place in chosen.nonzero()[0]], ", ") or "none"
    trace.section(
        f"The rules for {trace.header.classes[label]}",
        *short_table(["rule", "bits"], listed, len(premises)),
        "The length is half the bits of the theory, plus those of the exceptions: the false "
        "positives (FP) and the false negatives (FN). A change is kept if it is shorter.",
        *short_table(head, tries, len(moves) + 1),
        f"Chosen: {kept}.",
    )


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
