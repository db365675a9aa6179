r"""How good is a fuzzy split? The fuzzy count table, and formulas over it.

A table has shape `(..., terms, classes)`, as a crisp one has. What is new is that its columns need
not add up to the node's own class counts. Under `min`, a row that is 0.4 in the node, and half in
each of two terms, is 0.4 in both children.

A *criterion* is a function from a `FuzzySplit` to a merit. Those at the end of this file are
examples to copy. Take the node's own counts from `split.known`, and any crisp formula, such as
`gini`, from `mlref.criteria`. Our choice: as in C4.5, a variable is credited only for known values.
"""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array, ArrayLike, array_namespace
from mlref.criteria import entropy, per_bit
from mlref.estimates import TINY, TOLERANCE, shares
from mlref.fuzzy.sets import TNorm, minimum
from mlref.kernels.memberships import Block


def fuzzy_table(
    terms: Block | ArrayLike,
    classes: Block | ArrayLike,
    node: ArrayLike = 1.0,
    t_norm: TNorm = minimum,
) -> Array:
    r"""The fuzzy count table: each row counts as far as it is in the node AND term AND class.

    $$Z_{vc} = \sum_j T\big(x_j,\ \mu_v(j),\ \mu_c(j)\big)$$

    Args:
        terms: $\mu_v(j)$, shape `(rows, terms)`. A tree passes a `Block` of many nodes and
            variables, and gets a table for each.
        classes: $\mu_c(j)$, shape `(rows, classes)`.
        node: Each row's membership $x_j$ in the node.
        t_norm: $T$.

    Examples:
        >>> print(fuzzy_table([[0.6, 0.4], [0.5, 0.5]], [[1, 0], [0, 1]], node=[1, 0.4]))
        [[0.6 0.4]
         [0.4 0.4]]
    """
    terms, classes = Block.of(terms), Block.of(classes)
    x = array_namespace(node).asarray(node)
    in_class = t_norm(x, classes.degree)  # T(x_j, μ_c(j))
    in_cell = t_norm(in_class[:, None], terms.degree)  # ... AND μ_v(j), for each class and term
    return terms.totals(in_cell, classes)  # Σ_j


def entropy_left(table: ArrayLike) -> Array:
    """The children's entropies, each weighted by its share of all the children."""
    sizes = array_namespace(table).asarray(table).sum(axis=-1)
    return (shares(sizes) * entropy(table)).sum(axis=-1)


def fuzzy_gain(counts: ArrayLike, table: ArrayLike) -> Array:
    r"""The node's entropy less that of its children (Umano et al., 1994; Janikow, 1998).

    $$\mathrm{Gain} = H(P) - \sum_v \frac{|Z_v|}{\sum_u |Z_u|} H(Z_v)$$

    Examples:
        >>> print(f"{fuzzy_gain([1, 0.4], [[0.6, 0.4], [0.4, 0.4]]):.4f}")  # it can be negative
        -0.1207
    """
    return entropy(counts) - entropy_left(table)


def extended_gain(table: ArrayLike) -> Array:
    r"""The gain with the node's counts, too, taken from the table (Wang and Borgelt, 2004).

    It is the mutual information of term and class, and so never negative.

    Examples:
        >>> print(f"{extended_gain([[0.6, 0.4], [0.4, 0.4]]):.4f}")
        0.0072
    """
    counts = array_namespace(table).asarray(table).sum(axis=-2)
    return fuzzy_gain(counts, table)


def as_ratio(gain: Array, table: ArrayLike) -> Array:
    """Either gain, divided by the entropy of the children's sizes.

    Examples:
        >>> table = [[0.6, 0.4], [0.4, 0.4]]
        >>> print(f"{as_ratio(extended_gain(table), table):.4f}")
        0.0073
    """
    return per_bit(gain, entropy(array_namespace(table).asarray(table).sum(axis=-1)))


def subsethood(a: Array, b: Array, weights: Array | None = None) -> Array:
    r"""How far fuzzy set $A$ lies inside $B$: the *truth level* of "if $A$ then $B$".

    $$S(A, B) = \frac{\sum_j \min(\mu_A(j), \mu_B(j))}{\sum_j \mu_A(j)}$$

    Examples:
        >>> print(f"{subsethood([1, 0.6, 0], [0.8, 0.7, 0.5]):.3f}")
        0.875
    """
    weights = np.ones(len(b)) if weights is None else weights
    return np.minimum(a, b) @ weights / (a @ weights + TINY)


def ambiguity(counts: ArrayLike) -> Array:
    r"""How many classes remain possible, in nats (Yuan and Shaw, 1995).

    Divide the classes' counts or truth levels by the largest, and sort them so that
    $1 = p_1 \ge \dots \ge p_n \ge p_{n+1} = 0$. Then

    $$G = \sum_i (p_i - p_{i+1}) \ln i$$

    Examples:
        >>> print(ambiguity([[3, 0, 0], [2, 1, 0], [1, 1, 1]]).round(3))  # 0, ln(2) / 2, ln(3)
        [0.    0.347 1.099]
    """
    xp = array_namespace(counts)
    falling = -xp.asarray(counts, dtype=float)
    falling.sort(axis=-1)
    p = falling / (falling[..., :1] - TINY)
    ln_i = xp.log(xp.arange(1.0, p.shape[-1] + 1))
    # G = Σ p_i ln i − Σ p_(i+1) ln i
    return (p * ln_i).sum(axis=-1) - (p[..., 1:] * ln_i[:-1]).sum(axis=-1)


def ambiguity_left(table: Array, sizes: Array) -> Array:
    """The ambiguity of the children, weighted by their sizes."""
    return (shares(sizes) * ambiguity(table)).sum(axis=-1)


# The criteria


class FuzzySplit(NamedTuple):
    """One variable at one node. The arrays have leading axes, so count axes from the end.

    Attributes:
        table: The fuzzy count table, shape `(..., terms, classes)`.
        sizes: The total membership of each term's branch, whatever the class.
        known: The class counts of the node's rows whose value is known.
        weight: The total of the node's class counts, missing values included.
        used: Whether the variable is already tested on the path to the node.
        terms: The memberships that were counted, for a criterion that needs the rows themselves.
        classes: The same rows' memberships in the classes.
        t_norm: The AND that counted them.
        classifiability: What the look-ahead found, if there is one.
    """

    table: Array
    sizes: Array
    known: Array
    weight: Array
    used: Array
    terms: Block
    classes: Block
    t_norm: TNorm
    classifiability: Array | None

    @property
    def known_share(self) -> Array:
        """How much of the node has a value."""
        return self.known.sum(axis=-1) / (self.weight + TINY)

    def has_two_branches_of(self, least: float) -> Array:
        """Whether at least two branches have this much membership."""
        return (self.sizes > max(least - TOLERANCE, 0)).sum(axis=-1) >= 2


def by_gain(split: FuzzySplit) -> Array:
    """The fuzzy gain."""
    return split.known_share * fuzzy_gain(split.known, split.table)


def by_gain_ratio(split: FuzzySplit) -> Array:
    """The fuzzy gain, for each bit of split information."""
    return as_ratio(by_gain(split), split.table)


def by_extended_gain(split: FuzzySplit) -> Array:
    """Wang and Borgelt's gain."""
    return split.known_share * extended_gain(split.table)


def by_extended_ratio(split: FuzzySplit) -> Array:
    """Wang and Borgelt's gain, for each bit of split information."""
    return as_ratio(by_extended_gain(split), split.table)


def by_ambiguity(split: FuzzySplit) -> Array:
    """Yuan and Shaw's: how much less ambiguous the children are than the node."""
    return split.known_share * (ambiguity(split.known) - ambiguity_left(split.table, split.sizes))
