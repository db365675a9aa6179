"""A fuzzy tree by recursion over dense memberships, straight from the definitions."""

import itertools
import math

import numpy as np

T_NORMS = {
    "min": np.minimum,
    "product": np.multiply,
    "lukasiewicz": lambda a, b: np.maximum(a + b - 1, 0),
}


def H(counts):
    return -sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts if n > 0)


def G(counts):
    p = [*sorted(counts / (max(counts) or 1), reverse=True), 0]
    return sum((p[i] - p[i + 1]) * math.log(i + 1) for i in range(len(counts)))


class Plain:
    """`variables` holds a table of rows by terms for each variable, with NaN if missing."""

    def __init__(self, variables, classes, weights, model):
        self.variables, self.classes, self.weights, self.model = variables, classes, weights, model
        self.T = T_NORMS[model.t_norm]

    def counts(self, x):
        return self.weights @ self.T(x[:, None], self.classes)

    def merit(self, v, x):
        """The score of variable `v`, or `None` if it is ruled out."""
        known = ~np.isnan(self.variables[v][:, 0])
        children = [self.T(x, mu) for mu in np.nan_to_num(self.variables[v]).T]
        table = np.array([self.counts(child) for child in children])
        sizes = np.array([self.weights @ child for child in children])
        if (sizes > max(self.model.min_leaf - 1e-6, 1e-12)).sum() < 2:
            return None
        share = self.counts(x * known).sum() / self.counts(x).sum()
        left = sum(row.sum() * H(row) for row in table) / (table.sum() or 1)
        gain = share * (H(self.counts(x * known)) - left)
        extended = share * (H(table.sum(0)) + H(table.sum(1)) - H(table.ravel()))
        if extended < 1e-6:
            return None
        match self.model.criterion:
            case "gain":
                return [gain]
            case "gain_ratio":
                return [gain / H(table.sum(1))]
            case "extended_gain":
                return [extended]
            case "extended_ratio":
                return [extended / H(table.sum(1))]
            case "ambiguity":
                mean = sum(n * G(row) for n, row in zip(sizes, table, strict=True)) / sizes.sum()
                return [share * (G(self.counts(x * known)) - mean)]
        pairs = itertools.product(children, self.classes.T)
        positive = np.max([np.minimum(F, np.maximum(1 - F, X).min()) for F, X in pairs], axis=0)
        return [self.weights @ positive / (self.weights @ x), gain]

    def grow(self, x, used=()):
        """A node is its class counts, its variable, and its children by term."""
        counts, model = self.counts(x), self.model
        merits = {v: self.merit(v, x) for v in range(len(self.variables)) if v not in used}
        merits = {v: merit for v, merit in merits.items() if merit}
        is_pure = counts.max() >= (model.purity - 1e-6) * counts.sum()
        if is_pure or self.weights @ x < model.min_weight - 1e-6 or not merits:
            return counts, None, {}
        best = max(merit[0] for merit in merits.values())
        v = max((v for v in merits if merits[v][0] >= best - 1e-6), key=lambda v: merits[v][1:])
        terms = self.variables[v]
        filled = [t for t, mu in enumerate(terms.T) if ((mu > 0) & (x > 0)).any()]
        below = {t: self.T(x, np.nan_to_num(terms[:, t], nan=1 / len(filled))) for t in filled}
        return counts, v, {t: self.grow(c, (*used, v)) for t, c in below.items() if c.max() > 1e-12}


def answer(node, row, strength=1.0):
    """Umano's inference for one row, which holds the memberships of each variable."""
    counts, v, children = node
    if v is None:
        return strength * counts / counts.sum()
    if np.isnan(row[v][0]):
        return sum(answer(child, row, strength / len(children)) for child in children.values())
    here = counts, None, {}
    return sum(answer(children.get(t, here), row, strength * mu) for t, mu in enumerate(row[v]))


def dense(model, X):
    """Each column's memberships in a fitted model's terms, with NaN rows for missing values."""
    variables = []
    for attribute, column in zip(X.attributes, X.cells.T, strict=True):
        if attribute.labels is None:
            variables.append(model.variables_[attribute.name].memberships(column))
        else:
            crisp = column[:, None] == np.arange(len(attribute.labels))
            variables.append(np.where(np.isnan(column)[:, None], np.nan, crisp))
    return variables


def yuan_shaw(variables, classes, x, used=(), alpha=0.5, beta=0.7):
    """Yuan and Shaw's tree, in the form that `Plain.grow` gives."""

    def counts(x):
        return np.minimum(x[:, None], classes).sum(axis=0)

    if len(used) == 5 or (used and counts(x).max() / x.sum() > beta + 1e-6):
        return counts(x), None, {}
    evidence, reductions = x * (x >= alpha), {}
    for v, terms in enumerate(variables):
        known, terms = ~np.isnan(terms[:, 0]), np.nan_to_num(terms)
        children = [np.minimum(evidence, mu if used else mu * (mu >= alpha)) for mu in terms.T]
        if v not in used and sum(child.any() for child in children) > 1:
            left = np.average([G(counts(c)) for c in children], weights=np.sum(children, axis=1))
            share = counts(evidence * known).sum() / counts(evidence).sum()
            reductions[v] = share * (G(counts(evidence * known)) - left)
    best = max(reductions.values(), default=0)
    if used and best < 1e-6:
        return counts(x), None, {}
    v = next(v for v in reductions if reductions[v] >= best - 1e-6)
    below = {t: np.minimum(x, mu) for t, mu in enumerate(np.nan_to_num(variables[v]).T)}
    grown = {t: yuan_shaw(variables, classes, c, (*used, v)) for t, c in below.items() if c.any()}
    return counts(x), v, grown


def assert_same_tree(root, plain):
    pending = [(root, plain)]
    while pending:
        node, (counts, v, children) = pending.pop()
        np.testing.assert_allclose(node.counts, counts, atol=1e-9)
        assert node.tree.tests.column[node.number] == (-1 if v is None else v)
        pending += [(node.branches[t].child, child) for t, child in children.items()]
