"""A tree as fuzzy rules (Yuan and Shaw, 1995): one for each leaf, simplified, with truth levels.

AND is `min`. A rule fires to the least of its conditions, and a class takes the strongest of its
rules. See `firing.py` and `simplifying.py`. Rules are worked out on the CPU.

Our choices: a rule is for its path's truest class, judged on the rows whose values are known; rules
that simplify to the same one are kept once; a tie goes to a class with a rule that known values
fire, and then to the commoner class; and if no rule fires, the answer is the classes' shares of the
training set.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimates import first_best, shares
from mlref.fuzzy.firing import Condition, FuzzyRule, Matcher
from mlref.fuzzy.inference import break_ties
from mlref.fuzzy.simplifying import Judge
from mlref.fuzzy.vocabulary import Vocabulary
from mlref.old.induction.tree import NOWHERE, Tree
from mlref.working import printable

MAX_WORK = 2_000_000_000
"""The most conditions, in all the rules, × training rows."""


@dataclass(frozen=True, eq=False)
class RuleBase:
    """Fuzzy rules over a vocabulary.

    Attributes:
        rules: The rules that classify.
        prior: The answer when none fires.
        vocabulary: The terms.
        histories: For each leaf, its rule and then that rule after each drop.
        weighted: Whether a rule's strength is multiplied by its truth level.
        missing: How well a missing value meets a condition, in classifying.
    """

    rules: list[FuzzyRule]
    prior: Array
    vocabulary: Vocabulary
    histories: list[list[FuzzyRule]]
    weighted: bool = False
    missing: float = 1.0

    @classmethod
    def of(cls, tree: Tree, vocabulary: Vocabulary, training: Examples, simplify: bool) -> Self:
        """The rules of a tree, judged on its training rows. They classify as the paper's do."""
        training, paths = training.labelled(), list(_paths(tree))
        if sum(len(conditions) for conditions, _ in paths) * len(training.y) > MAX_WORK:
            raise InputError(
                f"{len(paths):,} rules on {len(training.y):,} rows are over the limit of "
                f"{MAX_WORK:,} conditions times rows. Lower max_depth, or take a sample."
            )
        judge, histories = Judge(vocabulary, training), []
        for done, (conditions, label) in enumerate(paths):
            progress.report("Making rules", done / len(paths))
            rule = judge.rule(conditions, label)
            histories.append([rule, *(judge.drops(rule) if simplify else ())])
        rules = {(frozenset(h[-1].conditions), h[-1].label): h[-1] for h in histories}
        return cls(list(rules.values()), shares(tree.counts[0]), vocabulary, histories)

    @property
    def tested(self) -> list[int]:
        """The variables that some rule mentions."""
        return sorted({condition.variable for rule in self.rules for condition in rule.conditions})

    def firings(self, cells: Array) -> Iterator[tuple[FuzzyRule, Array, Array]]:
        """Each rule, the rows that fire it, and how strongly."""
        matcher = Matcher(self.vocabulary.fuzzify(cells), self.missing)
        return ((rule, *matcher.firing(rule.conditions)) for rule in self.rules)

    def memberships(self, cells: Array) -> Array:
        """Each row's membership in each class: that of the class's strongest rule."""
        classes = np.zeros((len(self.prior), len(cells)))
        for rule, rows, strength in self.firings(cells):
            support = strength * rule.truth if self.weighted else strength
            classes[rule.label, rows] = np.maximum(classes[rule.label, rows], support)
        return classes.T

    def probabilities(self, cells: Array) -> Array:
        """The memberships, with their ties broken, scaled to add up to 1."""
        classes = self.memberships(cells)
        if self.missing:
            classes = break_ties(classes, replace(self, missing=0.0).memberships(cells))
        classes = break_ties(classes, self.prior)
        return np.where(classes.any(axis=1, keepdims=True), shares(classes), self.prior)

    def words(self, rule: FuzzyRule) -> str:
        """Such as `if Wind is Windy then Plan is Weight_lifting`."""
        header, parts = self.vocabulary.header, []
        for variable, terms in rule.conditions:
            attribute = header.attributes[variable]
            labels = attribute.labels or ()
            parts.append(f"{attribute.name} is {' or '.join(labels[term] for term in terms)}")
        premise = f"if {' and '.join(parts)} then" if parts else "always"
        return printable(f"{premise} {header.target} is {header.classes[rule.label]}")

    def __str__(self) -> str:
        return "\n".join(f"{self.words(rule)} (truth {rule.truth:.2f})" for rule in self.rules)


def _paths(tree: Tree) -> Iterator[tuple[tuple[Condition, ...], int]]:
    """The conditions and the class of each leaf, in the order that the tree is printed."""
    labels, pending = first_best(shares(tree.evidence())), [(0, tuple[Condition, ...]())]
    while pending:
        node, conditions = pending.pop()
        if (parent := tree.parent[node]) != NOWHERE:
            branch, subsets = int(tree.branch[node]), tree.tests.subsets[parent]
            terms = subsets[branch] if subsets else (branch,)
            conditions += (Condition(int(tree.tests.column[parent]), terms),)
        if not tree.n_children[node]:
            yield conditions, int(labels[node])
        first = int(tree.first_child[node])
        pending += [(first + n, conditions) for n in reversed(range(tree.n_children[node]))]
