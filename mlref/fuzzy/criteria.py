r"""How good is a fuzzy split? Formulas over tables whose cells are sums of memberships.

A table has shape `(..., terms, classes)`, as a crisp one has. What is new is that its columns need
not add up to the node's own class counts. Under `min`, a row that is 0.4 in the node, and half in
each of two terms, is 0.4 in both children.

Fuzzy-rough dependency needs the rows themselves: see `rough.py`.
"""

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.criteria import entropy, per_bit
from mlref.estimates import TINY, shares


def fuzzy_table(
    terms: Array, classes: Array, node: Array = 1.0, t_norm: Array = np.minimum
) -> Array:
    r"""One variable's table, $Z_{vc} = \sum_j T(x_j, \mu_v(j), \mu_c(j))$, for working by hand.

    Args:
        terms: Memberships, shape `(rows, terms)`.
        classes: Memberships, shape `(rows, classes)`.
        node: Each row's membership $x_j$ in the node.
        t_norm: $T$.

    Examples:
        >>> print(fuzzy_table([[0.6, 0.4], [0.5, 0.5]], [[1, 0], [0, 1]], node=[1, 0.4]))
        [[0.6 0.4]
         [0.4 0.4]]
    """
    children = t_norm(np.reshape(node, (-1, 1)), np.asarray(terms))
    return t_norm(children[:, :, None], np.asarray(classes)[:, None, :]).sum(axis=0)


def entropy_left(table: Array) -> Array:
    """The children's entropies, each weighted by its share of all the children."""
    table = array_namespace(table).asarray(table)
    return (shares(table.sum(axis=-1)) * entropy(table)).sum(axis=-1)


def fuzzy_gain(counts: Array, table: Array) -> Array:
    r"""The node's entropy less that of its children (Umano et al., 1994; Janikow, 1998).

    $$\mathrm{Gain} = H(P) - \sum_v \frac{|Z_v|}{\sum_u |Z_u|} H(Z_v)$$

    Examples:
        >>> print(f"{fuzzy_gain([1, 0.4], [[0.6, 0.4], [0.4, 0.4]]):.4f}")  # it can be negative
        -0.1207
    """
    return entropy(counts) - entropy_left(table)


def extended_gain(table: Array) -> Array:
    r"""The gain with the node's counts, too, taken from the table (Wang and Borgelt, 2004).

    It is the mutual information of term and class, and so never negative.

    Examples:
        >>> print(f"{extended_gain([[0.6, 0.4], [0.4, 0.4]]):.4f}")
        0.0072
    """
    table = array_namespace(table).asarray(table)
    return fuzzy_gain(table.sum(axis=-2), table)


def as_ratio(gain: Array, table: Array) -> Array:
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


def ambiguity(counts: Array) -> Array:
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
    return (p * ln_i).sum(axis=-1) - (p[..., 1:] * ln_i[:-1]).sum(axis=-1)


def ambiguity_left(table: Array, sizes: Array) -> Array:
    """The ambiguity of the children, weighted by their sizes."""
    return (shares(sizes) * ambiguity(table)).sum(axis=-1)
