"""A Hoeffding tree written the slow way, one row at a time, to check the real one against."""

import math
from collections import Counter, defaultdict
from itertools import pairwise


def entropy(counts):
    n = sum(counts.values())
    return -sum(c / n * math.log2(c / n) for c in counts.values() if c > 0)


def branches(rows, column, threshold):
    """The class counts on each branch, among the rows whose value is known."""
    table = defaultdict(Counter)
    for x, y, weight in rows:
        if x[column] is not None:
            table[x[column] if threshold is None else x[column] > threshold][y] += weight
    return table


def gain(table, n):
    if sum(side.total() >= min(n / 100, 20) - 1e-6 for side in table.values()) < 2:
        return 0.0
    whole = sum(table.values(), Counter())
    after = sum(side.total() * entropy(side) for side in table.values())
    return (whole.total() * entropy(whole) - after) / n


class Plain:
    """`exact` tries every midpoint, as VFDTc does; otherwise the thresholds are VFDT's."""

    def __init__(self, exact, n_min, delta, tau):
        self.parameters = exact, n_min, delta, tau
        self.rows, self.due, self.test, self.children, self.fixed = [], n_min, None, {}, {}

    def learn(self, x, y, weight):
        exact, n_min, delta, tau = self.parameters
        if self.test:
            column, threshold, usual = self.test
            value = x[column]
            branch = usual if value is None else value if threshold is None else value > threshold
            return self.children.setdefault(branch, Plain(*self.parameters)).learn(x, y, weight)
        self.rows.append((x, y, weight))
        if (n := sum(row[2] for row in self.rows)) < self.due - 1e-6:
            return None
        self.due = n + (max(n_min, n / 16) if exact else n_min)
        thresholds = [self.thresholds(column) for column in range(len(x))]
        if (classes := len({row[1] for row in self.rows})) < 2:
            return None
        scored = []
        for column, candidates in enumerate(thresholds):
            gains = [(gain(branches(self.rows, column, t), n), t) for t in candidates]
            top = max((g for g, _ in gains), default=0)
            scored.append(next(((g, column, t) for g, t in gains if g > top - 1e-6), (0, 0, 0)))
        first, second = sorted([g for g, _, _ in scored] + [0])[:-3:-1]
        bound = math.sqrt(math.log2(classes) ** 2 * math.log(1 / delta) / (2 * n))
        if first > 1e-6 and (first - second > bound or bound < tau):
            _, column, threshold = next(entry for entry in scored if entry[0] > first - 1e-6)
            table = branches(self.rows, column, threshold)
            self.test = column, threshold, max(sorted(table), key=lambda b: table[b].total())
        return None

    def thresholds(self, column):
        values = sorted({x[column] for x, _, _ in self.rows} - {None})
        if not values or isinstance(values[0], str):
            return [None] if values else []
        if self.parameters[0]:
            return [(a + b) / 2 for a, b in pairwise(values)]
        spaced = [values[i * (len(values) - 1) // 15] for i in range(16)]
        return self.fixed.setdefault(column, spaced)

    def tests(self, path=()):
        """Each test's column and threshold, by the branches that lead to it."""
        found = {path: self.test[:2]} if self.test else {}
        for branch, child in self.children.items():
            found |= child.tests((*path, branch))
        return found
