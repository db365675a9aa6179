r"""Fuzzy-rough dependency (Jensen and Shen, 2004, IEEE Trans. Knowledge and Data Eng. 16).

A term is worth something as far as *every* row in it has one class. One contrary row spoils it,
which makes this criterion strict, and sensitive to noise.

$$\mathrm{low}(F, X) = \min_y \max(1 - F(y),\, X(y))$$

is how certain term $F$ makes class $X$. A row is in the *positive region* as far as it is in some
term that makes some class certain,

$$\mathrm{POS}(x) = \max_{F, X} \min(F(x),\, \mathrm{low}(F, X))$$

and the *dependency* $\gamma$ is the mean of that.

Our choice: below the root, $F$ is the term AND the node, and the mean is over the node.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.fuzzy.training import FuzzyTrainingSet
from mlref.kernels.counting import minimum_by_group, renumber
from mlref.old.induction.batch import Batch


def positive_region(term: Array, F: Array, classes: Iterable[Array], n_terms: int) -> Array:
    """POS of each row.

    Args:
        term: Some terms that each row may be in, shape `(any, rows)`.
        F: The row's membership in each of them.
        classes: For each class, every row's membership in it.
        n_terms: A number above every term's.
    """
    xp = array_namespace(F)
    certainty = xp.zeros(n_terms)
    for X in classes:
        low = minimum_by_group(term.ravel(), n_terms, xp.maximum(1 - F, X).ravel())
        certainty = xp.maximum(certainty, low)
    return xp.minimum(F, certainty.take(term)).max(axis=0)


def dependency(variables: Sequence[Array], classes: Array) -> float:
    """How far the class depends on some variables together. Their terms are joined by `min`.

    Args:
        variables: For each, memberships of shape `(rows, terms)`.
        classes: Memberships of shape `(rows, classes)`.

    Examples:
        >>> dependency([[[1, 0], [0.5, 0.5], [0, 1]]], [[1, 0], [1, 0], [0, 1]]).round(3)
        np.float64(0.667)
    """

    def join(F: Array, G: Array) -> Array:
        return np.minimum(F[:, None], G).reshape(-1, F.shape[-1])

    F = reduce(join, (np.asarray(terms, dtype=float).T for terms in variables))
    return positive_region(np.indices(F.shape)[0], F, np.transpose(classes), len(F)).mean()


def dependencies(data: FuzzyTrainingSet, batch: Batch) -> Array:
    """The dependency on each variable at each node of a batch, shape `(variables, nodes)`."""
    xp, entries, nodes = array_namespace(batch.weight), batch.entries, len(batch.nodes)
    gamma = xp.zeros((data.n_columns, nodes))
    for variable, terms in enumerate((data.ranks.n_values + 1).tolist()):
        term, degree = (array[:, 0] for array in data.slots_of([variable], entries.row))
        present, place = renumber((entries.node * terms + term).ravel(), nodes * terms)
        F = data.division.t_norm(degree, entries.weights)
        classes = data.class_memberships(entries.row)
        inside = positive_region(place.reshape(term.shape), F, classes, len(present))
        gamma[variable] = data.sizes(entries.weighing(inside), nodes)
    return gamma / data.sizes(entries, nodes)
