"""The working of a fuzzy rule base: how each rule was simplified, and how strongly each fires."""

import numpy as np

from mlref.backend import Array
from mlref.fuzzy.narration.growth import memberships
from mlref.fuzzy.narration.prediction import conclude
from mlref.fuzzy.rule_base import RuleBase
from mlref.old.induction.narration.phrases import see_more
from mlref.old.induction.narration.prediction import MOST_LEAVES
from mlref.working import Figures, Formula, Listing, Step, Working, abridged, decimal

_RULES_A_LEVEL = 10


def tell_rules(base: RuleBase, depth: int) -> Working:
    """Each leaf's rule and the drops that it allowed, and then the rules that are kept."""
    told = base.histories[: depth * _RULES_A_LEVEL]
    lines = [
        [f"{'shorter: ' * (step > 0)}{base.words(rule)}", decimal(rule.truth)]
        for history in told
        for step, rule in enumerate(history)
    ]
    steps: list[Step] = [
        "Each leaf gives a rule. Its truth level is how far its premise lies inside its class.",
        Figures(["rule", "truth level"], lines),
    ]
    if len(told) < len(base.histories):
        steps.append(f"{len(base.histories) - len(told):,} more leaves follow. {see_more(depth)}")
    return Working("The rules", [*steps, "These rules are kept.", Listing(str(base))])


def tell_firing(base: RuleBase, cells: Array) -> Working:
    """The row's memberships, the rules that it fires, and each class's strongest."""
    vocabulary, header = base.vocabulary, base.vocabulary.header
    fired = [(rule, float(s[0])) for rule, rows, s in base.firings(cells) if len(rows)]
    fired.sort(key=lambda pair: -pair[1] * (pair[0].truth if base.weighted else 1))
    tested = base.tested
    steps: list[Step] = [memberships(vocabulary, vocabulary.fuzzify(cells), tested)] * bool(tested)
    steps.append(f"Rules that fire, each to the least of its conditions: {len(fired):,}.")
    if fired:
        lines = [[base.words(rule), decimal(strength)] for rule, strength in fired[:MOST_LEAVES]]
        steps.append(Figures(["rule", "strength"], lines))
        if base.weighted:
            steps.append("Each strength is multiplied by its rule's truth level.")
    scores = base.memberships(cells)[0]
    for label, (name, score) in enumerate(zip(header.classes, scores, strict=True)):
        terms = [
            decimal(strength) + f" × {decimal(rule.truth)}" * base.weighted
            for rule, strength in fired
            if rule.label == label
        ]
        spelled = [f"max({abridged(terms, ', ', 6)})"] if len(terms) > 1 else terms * base.weighted
        steps.append(Formula(f"membership in {name}", spelled, score))
    tie_break = "their shares of the training rows"
    if base.missing and np.isnan(cells).any():
        tie_break = f"the rules that known values fire, and then by {tie_break}"
    return conclude(steps, header, scores, base.probabilities(cells)[0], tie_break)
