r"""Yuan and Shaw's tree and rules (1995, "Induction of fuzzy decision trees", Fuzzy Sets and
Systems 69).

It asks how many classes remain *possible*, where ID3 asks how probable they are. AND is `min`. The
formulas for ambiguity and truth levels are in `criteria.py`.

1. At the root, test the variable that leaves the least ambiguity.
2. A branch is a leaf if, for some class, "this path implies that class" is truer than $\beta$.
3. Otherwise test the unused variable that leaves the least ambiguity, if that is less than the
   branch's own. If none is, make a leaf of the truest class.
4. Turn each leaf into a rule, and drop the conditions that its truth level does not need.
5. To classify, fire each rule to the least of its conditions. A class takes its strongest rule.

The significance level $\alpha$ ignores weak evidence. At the root it applies to the terms, and
lower down to the path. It never applies to the classes or to truth levels. That reading gives the
known figures for the paper's example. `FuzzyRules` applies steps 4 and 5 to any fuzzy tree.

Our choices: by default a rule has at most five conditions, since on noisy data the paper's tree
grows a leaf for every few rows. A training row stops at a test of a value that it lacks, and is no
evidence for a rule on that value. In a new row, a missing value meets every condition. Rules that
simplify to the same one are kept once. A tie between variables goes to the first.
`rules/base.py` has step 5.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.criteria import errors
from mlref.data import Examples
from mlref.estimates import TOLERANCE, first_best, shares
from mlref.estimator import inner_model
from mlref.fuzzy import narration
from mlref.fuzzy.criteria import FuzzySplit, ambiguity_left, by_ambiguity, subsethood
from mlref.fuzzy.growth import FuzzyRouter, FuzzySplitter, FuzzyTree
from mlref.fuzzy.id3 import FuzzyID3
from mlref.fuzzy.rules.base import Condition, FuzzyRule, RuleBase, RuleLearner, check_work
from mlref.fuzzy.sets import minimum
from mlref.fuzzy.terms import Vocabulary
from mlref.induction.growth import Candidates, Grower, Level
from mlref.induction.rules import Attributes, Choice, Reasons
from mlref.induction.tree import Tree
from mlref.kernels.memberships import Block, Conditions, node_sizes
from mlref.settings import parameter
from mlref.working import Step, Trace, Working

_SIMPLIFY = "Whether to drop the conditions that a rule's truth level does not need."


class Score(NamedTuple):
    """How Yuan and Shaw judge a split: the `ambiguity` that it leaves, and the `reduction`."""

    used: Array
    possible: Array
    ambiguity: Array
    reduction: Array


@dataclass(eq=False, repr=False, kw_only=True)
class YuanShaw(FuzzyTree):
    """A fuzzy tree that reduces ambiguity, and classifies by simplified rules.

    Its terms are Kohonen's, as in the paper.

    Examples:
        >>> sports = mlref.datasets.load("sports")
        >>> print(YuanShaw().fit(sports.X, sports.y).rules_)
        if Temperature is Hot and Outlook is Sunny then Plan is Swimming (truth 0.85)
        if Temperature is Hot and Outlook is Cloudy then Plan is Swimming (truth 0.72)
        if Outlook is Rain then Plan is Weight_lifting (truth 0.89)
        if Temperature is Mild and Wind is Windy then Plan is Weight_lifting (truth 0.81)
        if Temperature is Mild and Wind is Not_windy then Plan is Volleyball (truth 0.78)
        if Temperature is Cool then Plan is Weight_lifting (truth 0.88)
    """

    terms: int = 3
    centres: str = "kohonen"
    max_depth: int | None = 5
    alpha: float = parameter(
        0.5, "The significance level: weaker evidence is ignored.", at_least=0, at_most=1
    )
    beta: float = parameter(
        0.7, "The truth level above which a branch is a leaf.", above=0, at_most=1
    )
    simplify: bool = parameter(True, _SIMPLIFY)

    name = "Yuan and Shaw's tree"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        data = self.fuzzified(training)
        router = FuzzyRouter(
            data=data, t_norm=minimum, shares_missing=False, max_paths=self.max_paths
        )
        grower = Grower(
            data.rows(),
            stop=self.stops,
            splitter=SignificantSplitter(router=router, alpha=self.alpha),
            score=self.score_split,
            choose=self.choose,
            router=router,
            trace=narration.FuzzyTrace(trace, self, training, self.alpha) if trace else None,
        )
        self.tree_ = self.grown(grower)
        self.rules_ = rules_of(self.tree_, self.vocabulary_, training, self.simplify)
        if trace:
            trace.add(*super().conclusion())
            narration.rules(trace, self.rules_)

    def stops(self, level: Level) -> Reasons:
        """A class's count over the node's membership is the truth level of "path implies class"."""
        is_too_deep = self.max_depth is not None and level.depth >= self.max_depth
        size = node_sizes(level.rows)
        is_true = level.counts.max(axis=-1) / size > self.beta + TOLERANCE
        return {
            "it is at the depth limit": np.full(len(size), is_too_deep),
            "all its rows have one class": errors(level.counts) < TOLERANCE * size,
            f"that class's truth level is above {self.beta:g}": is_true & (level.depth > 0),
        }

    def score_split(self, split: FuzzySplit) -> Score:
        """The ambiguity that each variable leaves."""
        left = ambiguity_left(split.table, split.sizes)
        return Score(split.used, split.has_two_branches_of(0), left, reduction=by_ambiguity(split))

    def choose(self, score: Score, attributes: Attributes) -> Choice:
        """The unused variable that reduces the ambiguity most. The root need not reduce it."""
        below_root = score.used.any(axis=-1, keepdims=True)
        return Choice(
            best=score.reduction,
            unless={
                "it is already tested on this path": score.used,
                "it does not fill two branches": ~score.possible,
                "it does not reduce the ambiguity": below_root & (score.reduction < TOLERANCE),
            },
        )

    def _probabilities(self, cells: Array) -> Array:
        return self.rules_.probabilities(cells)

    def _explain_row(self, cells: Array) -> Working:
        return narration.firing(self.rules_, cells)

    def conclusion(self) -> list[Step]:
        """Nothing follows the rules."""
        return []

    def to_text(self) -> str:
        """The tree, what its terms mean, and the rules that classify."""
        return f"{super().to_text()}\n\n{self.rules_}"


@dataclass(kw_only=True)
class SignificantSplitter(FuzzySplitter):
    """Counts a membership below `alpha` as 0."""

    alpha: float

    def candidates(self, level: Level, is_open: Array) -> Iterator[Candidates]:
        """Ignore the rows whose membership in their node is below `alpha`. At the root it is 1."""
        entries = level.rows.entries
        significant = entries.weighing(entries.weights * (entries.weights >= self.alpha))
        rows = level.rows._replace(entries=significant)
        return super().candidates(level._replace(rows=rows), is_open)

    def table(self, terms: Block, classes: Block) -> tuple[Array, Array]:
        """At the root, ignore the memberships in terms that are below `alpha`."""
        if self.depth == 0:
            terms = replace(terms, degree=terms.degree * (terms.degree >= self.alpha))
        return super().table(terms, classes)


# Step 4: from a tree to rules


def paths_of(tree: Tree) -> Iterator[tuple[tuple[Condition, ...], int]]:
    """The conditions and the class of each leaf, in the order that the tree is printed."""
    labels = first_best(shares(tree.evidence()))
    pending = [(0, tuple[Condition, ...]())]
    while pending:
        node, conditions = pending.pop()
        if not tree.n_children[node]:
            yield conditions, int(labels[node])
        variable, subsets = int(tree.tests.column[node]), tree.tests.subsets[node]
        for child in reversed(tree.first_child[node] + np.arange(tree.n_children[node])):
            branch = int(tree.branch[child])
            condition = Condition(variable, subsets[branch] if subsets else (branch,))
            pending.append((child, (*conditions, condition)))


class RuleMaker:
    """Makes and simplifies rules, by their truth levels on the training rows."""

    def __init__(self, vocabulary: Vocabulary, training: Examples) -> None:
        self.conditions = Conditions(vocabulary.fuzzify(training.X.cells), missing=0.0)
        self.y, self.degrees, self.weights = training.y, training.degrees, training.weights

    def truth(self, label: int, rows: Array, firing: Array) -> Array:
        """How far a premise lies inside a class, given the rows that fire it and how strongly."""
        in_class = self.y[rows] == label if self.degrees is None else self.degrees[rows, label]
        return subsethood(firing, in_class, self.weights[rows])

    def rule(self, conditions: tuple[Condition, ...], label: int) -> FuzzyRule:
        """The rule for the truest class of some conditions. On a tie, that is `label`."""
        rows, degrees = self.conditions.met(conditions)
        firing = degrees.min(axis=0, initial=1)
        seen = self.y[rows] if self.degrees is None else self.degrees[rows].nonzero()[1]
        labels = [label, *np.unique(seen).tolist()]
        truths = [float(self.truth(each, rows, firing)) for each in labels]
        best = first_best(truths)
        return FuzzyRule(conditions, labels[best], truths[best])

    def drops(self, rule: FuzzyRule) -> Iterator[FuzzyRule]:
        """Drop one condition at a time, the best first, while the truth level does not fall."""
        while len(conditions := rule.conditions) > 1:
            rows, degrees = self.conditions.met(conditions, all_but=1)  # no others fire it then
            without = [np.delete(degrees, i, axis=0).min(axis=0) for i in range(len(conditions))]
            truths = self.truth(rule.label, rows, np.array(without))
            i = first_best(truths)
            if truths[i] < rule.truth - TOLERANCE:
                return
            rule = FuzzyRule(conditions[:i] + conditions[i + 1 :], rule.label, float(truths[i]))
            yield rule


def rules_of(tree: Tree, vocabulary: Vocabulary, training: Examples, simplify: bool) -> RuleBase:
    """The rules of a tree, judged on its training rows. They classify as the paper's do."""
    training = training.labelled()
    paths = list(paths_of(tree))
    check_work(sum(len(conditions) for conditions, _ in paths), len(training.y), "Lower max_depth")
    maker = RuleMaker(vocabulary, training)
    histories = []
    for done, (conditions, label) in enumerate(paths):
        progress.report("Making rules", done / len(paths))
        rule = maker.rule(conditions, label)
        histories.append([rule, *(maker.drops(rule) if simplify else ())])
    # Each history ends in its simplest rule. Keep equal ones only once.
    rules = {(frozenset(h[-1].conditions), h[-1].label): h[-1] for h in histories}
    return RuleBase(list(rules.values()), shares(tree.counts[0]), vocabulary, histories)


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyRules(RuleLearner):
    """A fuzzy tree's paths as rules in words, with truth levels.

    Simplified rules overlap, and on nominal values every rule that fires does so wholly. So a
    rule's strength is multiplied by its truth level, which lets the truer rule win. That is our
    choice, and so is that a missing value meets no condition.
    """

    model: FuzzyTree | None = parameter(
        None,
        "The tree; by default fuzzy ID3 to a depth of 3, so that the rules can be read.",
        such_as="a learner such as FuzzyID3(max_depth=3)",
    )
    simplify: bool = parameter(True, _SIMPLIFY)

    name = "Fuzzy rules"

    @staticmethod
    def default_model() -> FuzzyTree:
        """The tree, if none is given."""
        return FuzzyID3(max_depth=3)

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        self.model_ = inner_model(self, FuzzyTree).fit_examples(training, trace)
        rules = rules_of(self.model_.tree_, self.model_.vocabulary_, training, self.simplify)
        self.rules_ = replace(rules, weighted=True, missing=0.0)
        if trace:
            narration.rules(trace, self.rules_)

    def conclusion(self) -> list[Step]:
        """Nothing follows the rules."""
        return []
