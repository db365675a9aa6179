"""A search for features in the style of FICUS (Markovitch and Rosenstein, 2002).

The constructors are an input, so that one search serves any language of features. Each round has
three parts. A tree is grown, whose nodes supply *contexts*: subsets of the rows, in which a feature
may matter that does not matter overall. In each context a beam search applies constructors to the
best features so far. Then the features that the next tree relies on are kept.

Our choices: every constructor takes two arguments, and features are only composed, never edited
in place. A feature's worth is the bits that it saves less the bits that it costs, and it must be
worth more than anything that the context already has. A large table is sampled.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlref.criteria import TOLERANCE
from mlref.data import Examples
from mlref.errors import InputError, no_such, require
from mlref.features.constructing.conditions import questions
from mlref.features.constructing.construction import Construction, Feature, with_features
from mlref.features.constructing.contexts import contexts, credit, gains, weighted
from mlref.features.constructing.grammar import (
    GRAMMARS,
    KINDS,
    Constructor,
    Expression,
    Scored,
    compose,
    primitives,
)
from mlref.features.constructing.narration import tell_context, tell_credit
from mlref.settings import generator
from mlref.trees import C45
from mlref.working import Step, Working


def expression_cost(size: int, primitives: int, constructors: int) -> float:
    r"""The bits that it takes to name $s$ of $P$ primitives, and the constructors that join them.

    $$\mathrm{cost} = s \log_2 P + (s - 1) \log_2 K$$

    Examples:
        >>> expression_cost(2, primitives=8, constructors=4)  # such as (a - b)
        8.0
    """
    return size * math.log2(primitives) + (size - 1) * math.log2(constructors)


@dataclass(eq=False, repr=False, kw_only=True)
class FICUS(Construction):
    """Adds sums, products and logical combinations of columns, found by a search over a grammar.

    Attributes:
        grammar: `"all"`, `"arithmetic"`, `"logic"`, or a list of `Constructor`s.
        rounds: The most rounds. The search ends sooner if a round finds nothing new.
        beam: How many features of each kind a context builds with.
        contexts: How many nodes of the tree are searched in a round.
        offers: How many new features a context builds on, and how many it offers to the next tree.
        max_rows: Of more rows than this, a sample is searched, and the printed step says so.
        random_state: The seed of that sample.

    Examples:
        >>> sides = np.random.default_rng(0).uniform(1, 5, size=(200, 2))
        >>> plots = {"width": sides[:, 0], "length": sides[:, 1]}
        >>> print(FICUS().fit(plots, sides.prod(axis=1) > 8))
        1 feature added
          (length * width)
    """

    grammar: str | Sequence[Constructor] = "all"
    rounds: int = 2
    beam: int = 8
    contexts: int = 4
    offers: int = 3
    max_rows: int = 5000
    random_state: int | None = 0

    name = "FICUS"
    limits = (*Construction.limits, "rounds", "beam", "contexts", "offers", "max_rows")

    def _construct(self, training: Examples, steps: list[Step] | None) -> list[Feature]:
        self._check()
        random = generator(self.random_state)
        self.is_sampled_ = len(training.y) > self.max_rows
        if self.is_sampled_:
            training = training.only(random.choice(len(training.y), self.max_rows, replace=False))
        conditions = questions(training, self.thresholds, self.threshold_depth)
        basic, kept = primitives(training, conditions), list[Expression]()
        table, tree = training, C45().fit_examples(training)
        for number in range(1, self.rounds + 1):
            working = Working(f"Round {number}")
            if steps is not None:
                steps.append(working)

            # Generate: each context offers what beats the best that it has.
            offers = {feature.name: feature for feature in kept}
            for node, weights in contexts(tree, table, self.contexts):
                bar, new = self._generate(weighted(training, weights), basic, kept)
                better = [each.feature for each in new if each.worth > bar.worth + TOLERANCE]
                offers |= {feature.name: feature for feature in better}
                if steps is not None:
                    working.steps.append(tell_context(node, bar, new, better))
            if len(offers) == len(kept):
                break

            # Select: keep what pays its way in a tree that may use them all.
            features = [*offers.values()]
            table = with_features(training, features)
            tree = C45().fit_examples(table)
            bits = credit(tree.tree_, table.X.shape[1])[-len(features) :].round(6)
            costs, best = self._costs(features, basic), np.argsort(-bits, kind="stable")
            kept = [features[place] for place in best if bits[place] > costs[place]][: self.keep]
            if steps is not None:
                working.steps.append(tell_credit(features, bits, costs, kept))
        return [*kept]

    def to_text(self) -> str:
        """The new columns, one to a line, and whether only a sample was searched."""
        sampled = f"\nA sample of the rows was searched (max_rows={self.max_rows})."
        return super().to_text() + sampled * self.is_sampled_

    def _generate(
        self, context: Examples, basic: list[Expression], kept: list[Expression]
    ) -> tuple[Scored, list[Scored]]:
        """The best feature that a context has already, and the best new ones after two steps."""
        seen: set[str] = set()

        def ranked(features: Sequence[Expression]) -> list[Scored]:
            fresh = [*{f.name: f for f in features if f.name not in seen}.values()]
            seen.update(feature.name for feature in fresh)
            weight = float(context.weights.sum())
            scored = zip(fresh, gains(context, fresh), self._costs(fresh, basic), strict=True)
            return _by_worth(
                [Scored(f, gain, cost, weight * gain - cost) for f, gain, cost in scored]
            )

        old = ranked(basic + kept)
        beam = [[s.feature for s in old if s.feature.kind == kind][: self.beam] for kind in KINDS]
        blocks = [feature for features in beam for feature in features]
        first = ranked([*compose(self._rules, blocks, [])])[: self.offers]
        second = ranked([*compose(self._rules, [s.feature for s in first], blocks)])
        # A column of labels may gain much just by having many values. Its conditions stand for it.
        bar = next((s for s in old if s.feature.kind != "label"), old[0])
        return bar, _by_worth(first + second)[: self.offers]

    @property
    def _rules(self) -> Sequence[Constructor]:
        return GRAMMARS[self.grammar] if isinstance(self.grammar, str) else self.grammar

    def _costs(self, features: list[Expression], basic: list[Expression]) -> list[float]:
        sizes = len(basic), len(self._rules)
        return [expression_cost(feature.size, *sizes) for feature in features]

    def _check(self) -> None:
        require("rounds", self.rounds, at_least=1, at_most=10, whole=True)
        require("beam", self.beam, at_least=2, at_most=30, whole=True)
        require("contexts", self.contexts, at_least=1, whole=True)
        require("offers", self.offers, at_least=1, at_most=30, whole=True)
        require("max_rows", self.max_rows, at_least=2, whole=True)
        if isinstance(self.grammar, str):
            if self.grammar not in GRAMMARS:
                raise no_such("grammar", self.grammar, GRAMMARS)
            return
        rules = self.grammar if isinstance(self.grammar, list | tuple) else ()
        if not rules or not all(isinstance(r, Constructor) and r.is_well_typed for r in rules):
            raise InputError(
                "grammar must be 'all', 'arithmetic', 'logic', or a list of Constructors that take "
                f"a 'number', 'truth' or 'label' and give one of the first two: {self.grammar!r}."
            )


def _by_worth(scored: list[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda each: -round(each.worth, 6))  # rounding must not break ties
