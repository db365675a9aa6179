"""ID3, C4.5 and CART once more, as plain recursion over lists, to check the fast grower against.

It shares no code with mlref. A case is `(values, class, weight)`, with `None` for an unknown
value; `arity[j]` is the number of values of a nominal attribute, or `None` for a numeric one.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from math import log2, sqrt

EPS = 1e-6


@dataclass
class Node:
    counts: list
    column: int | None = None
    threshold: float | None = None
    children: list = field(default_factory=list)

    def leaves(self):
        return [leaf for child in self.children for leaf in child.leaves()] or [self]


def info(counts):
    return sum(-n * log2(n / sum(counts)) for n in counts if n > 0)


def gini(counts):
    return sum(n * (1 - n / sum(counts)) for n in counts if n > 0)


def errors(counts):
    return sum(counts) - max(counts)


def first_best(items, key, tolerance=EPS):
    best = max(map(key, items))
    return next(item for item in items if key(item) >= best - tolerance)


@dataclass
class Plain:
    algorithm: str
    cases: list
    arity: list
    n_classes: int
    min_leaf: float

    def counts(self, cases):
        return [sum(w for _, y, w in cases if y == c) for c in range(self.n_classes)]

    def known_parts(self, cases, j, threshold):
        parts = [[] for _ in range(self.arity[j] or 2)]
        for case in cases:
            if (x := case[0][j]) is not None:
                parts[x if threshold is None else int(x > threshold)].append(case)
        return parts

    def divide(self, cases, j, threshold):
        parts = self.known_parts(cases, j, threshold)
        sizes = [sum(self.counts(part)) for part in parts]
        unknown = [case for case in cases if case[0][j] is None]
        return [
            part + [(x, y, w * size / sum(sizes)) for x, y, w in unknown if size]
            for part, size in zip(parts, sizes, strict=True)
        ]

    def gain(self, cases, j, threshold):
        """The gain and the branch sizes."""
        table = [self.counts(part) for part in self.known_parts(cases, j, threshold)]
        impurity = gini if self.algorithm == "cart" else info
        removed = impurity(list(map(sum, zip(*table, strict=True)))) - sum(map(impurity, table))
        return removed / sum(self.counts(cases)), [sum(row) for row in table]

    def candidate(self, cases, j):
        """(column, threshold, gain, gain ratio), or None."""
        weight, threshold, penalty = sum(self.counts(cases)), None, 0
        if self.arity[j] is None:
            known = [case for case in cases if case[0][j] is not None]
            least = self.min_leaf
            if self.algorithm == "c45":
                least = max(least, min(0.1 * sum(self.counts(known)) / self.n_classes, 25))
            cuts = [(a + b) / 2 for a, b in pairwise(sorted({case[0][j] for case in known}))]
            cuts = [t for t in cuts if min(self.gain(cases, j, t)[1]) > least - EPS]
            if not cuts:
                return None
            threshold = first_best(cuts, lambda t: self.gain(cases, j, t)[0], self.tolerance)
            if self.algorithm == "c45":
                penalty = log2(len(cuts)) / weight
                seen = [x[j] for x, _, _ in self.cases if x[j] is not None]
                threshold = max(x for x in seen if x <= threshold)
        gain, sizes = self.gain(cases, j, threshold)
        gain -= penalty
        if sum(size > self.min_leaf - EPS for size in sizes) < 2:
            return None
        if self.algorithm == "c45" and threshold is not None and gain < EPS:
            return None
        return j, threshold, gain, gain * weight / info([*sizes, max(weight - sum(sizes), 0)])

    @property
    def tolerance(self):
        return 1e-14 if self.algorithm == "cart" else EPS

    def choose(self, cases):
        found = list(filter(None, (self.candidate(cases, j) for j in range(len(self.arity)))))
        if self.algorithm == "c45":
            many = [
                n is not None and n >= 0.3 * sum(self.counts(self.cases)) - EPS for n in self.arity
            ]
            gains = [gain for j, _, gain, _ in found if all(many) or not many[j]]
            found = [c for c in found if gains and c[2] >= sum(gains) / len(gains) - 1e-3]
        by = 3 if self.algorithm == "c45" else 2
        found = [c for c in found if self.algorithm == "cart" or c[by] > EPS]
        return found and first_best(found, lambda c: c[by], self.tolerance)

    def grow(self, cases):
        counts = self.counts(cases)
        if errors(counts) < EPS or sum(counts) < 2 * self.min_leaf - EPS:
            return Node(counts)
        if not (test := self.choose(cases)):
            return Node(counts)
        return Node(counts, *test[:2], [self.grow(part) for part in self.divide(cases, *test[:2])])

    def collapse(self, node):
        if sum(errors(leaf.counts) for leaf in node.leaves()) >= errors(node.counts) - 1e-3:
            return Node(node.counts)
        return Node(node.counts, node.column, node.threshold, [*map(self.collapse, node.children)])

    def refill(self, node, cases):
        if not node.children:
            return Node(self.counts(cases))
        parts = self.divide(cases, node.column, node.threshold)
        return Node(
            self.counts(cases),
            node.column,
            node.threshold,
            [*map(self.refill, node.children, parts)],
        )

    def prune(self, node, cases):
        if not node.children:
            return node
        parts = self.divide(cases, node.column, node.threshold)
        node = Node(
            node.counts, node.column, node.threshold, [*map(self.prune, node.children, parts)]
        )
        raised = self.refill(first_best(node.children[::-1], lambda c: sum(c.counts)), cases)
        leaf, tree, branch = (cost(n) for n in (Node(node.counts), node, raised))
        if leaf < min(tree, branch) + 0.1 + EPS:
            return Node(node.counts)
        return self.prune(raised, cases) if branch < tree + 0.1 + EPS else node


def cost(node):
    return sum(
        e + extra(n, e)
        for leaf in node.leaves()
        if (n := sum(leaf.counts))
        for e in [errors(leaf.counts)]
    )


def extra(n, e, z=0.6744897501960817):
    if e < 1:
        base = n * (1 - 0.25 ** (1 / n))
        return base + e * (extra(n, 1) - base)
    if e + 0.5 >= n:
        return max(n - e, 0)
    f = (e + 0.5) / n
    return (
        n * (f + z * z / 2 / n + z * sqrt(f / n - f * f / n + z * z / 4 / n / n)) / (1 + z * z / n)
        - e
    )
