"""How good is a split? Formulas over tables of counts.

*Counts* have the classes on their last axis. A *table* has shape `(..., branches, classes)`: one
row for each branch of a split. Any leading axes are carried along, so each function takes one
table typed from a slide or a million tables at once. Counts may be fractional.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from mlref.backend import Array, ArrayLike, array_namespace
from mlref.estimates import TINY, floats, shares


def p_log_p(p: Array) -> Array:
    r"""$p \log_2 p$, which is taken to be 0 at $p = 0$."""
    return array_namespace(p).log2(p + TINY) * p


def entropy(counts: ArrayLike) -> Array:
    r"""Uncertainty about the class, in bits (Shannon, 1948).

    $$H(S) = -\sum_c p_c \log_2 p_c$$

    Examples:
        >>> print(f"{entropy([9, 5]):.3f}")  # the weather: 9 yes, 5 no
        0.940
    """
    return 0.0 - p_log_p(shares(counts)).sum(axis=-1)  # a bare minus would give -0.0


def gini(counts: ArrayLike) -> Array:
    r"""The chance that two rows drawn at random differ in class (Breiman et al., 1984).

    $$\mathrm{Gini}(S) = \sum_c p_c (1 - p_c)$$

    Examples:
        >>> print(f"{gini([9, 5]):.3f}")
        0.459
    """
    p = shares(counts)
    return (p * (1 - p)).sum(axis=-1)


def errors(counts: ArrayLike) -> Array:
    """How many rows are not of the majority class.

    Examples:
        >>> print(errors([9, 5]))
        5.0
    """
    counts = floats(counts)
    return counts.sum(axis=-1) - counts.max(axis=-1)


def impurity_decrease(table: ArrayLike, impurity: Callable[[Array], Array]) -> Array:
    r"""A node's impurity, less that of its branches weighted by their sizes.

    $$\Delta i = i(S) - \sum_v \frac{|S_v|}{|S|}\, i(S_v)$$

    Examples:
        >>> print(f"{impurity_decrease([[4, 0], [5, 5]], gini):.3f}")  # overcast, or not
        0.102
    """
    table = floats(table)
    sizes = table.sum(axis=-1)  # |S_v|
    before = impurity(table.sum(axis=-2))
    after = (shares(sizes) * impurity(table)).sum(axis=-1)
    return before - after


def information_gain(table: ArrayLike) -> Array:
    r"""How many bits of uncertainty about the class a split removes (Quinlan, 1986).

    $$\mathrm{Gain}(S, A) = H(S) - \sum_v \frac{|S_v|}{|S|} H(S_v)$$

    Examples:
        >>> outlook = [[2, 3], [4, 0], [3, 2]]  # sunny, overcast, rainy by yes, no
        >>> print(f"{information_gain(outlook):.3f}")
        0.247
    """
    return impurity_decrease(table, entropy)


def split_information(table: ArrayLike, unknown: ArrayLike = 0.0) -> Array:
    r"""The entropy of the branch sizes: how finely a split divides the rows (Quinlan, 1986).

    $$\mathrm{SplitInfo}(S, A) = -\sum_v \frac{|S_v|}{|S|} \log_2 \frac{|S_v|}{|S|}$$

    Args:
        table: Counts of the rows whose value is known.
        unknown: How many rows have a missing value. They count as one more branch.

    Examples:
        >>> print(f"{split_information([[2, 3], [4, 0], [3, 2]]):.3f}")
        1.577
    """
    xp = array_namespace(table)
    sizes = floats(table).sum(axis=-1)
    extra = xp.zeros(sizes.shape[:-1]) + unknown
    return entropy(xp.concatenate([sizes, extra[..., None]], axis=-1))


def per_bit(gain: Array, information: Array) -> Array:
    """A gain divided by a split information, or 0 where the split divides nothing."""
    return gain * (information > 0) / (information + TINY)


def gain_ratio(table: ArrayLike) -> Array:
    r"""The gain for each bit of split information (Quinlan, 1986).

    $$\mathrm{GainRatio}(S, A) = \frac{\mathrm{Gain}(S, A)}{\mathrm{SplitInfo}(S, A)}$$

    Examples:
        >>> print(f"{gain_ratio([[2, 3], [4, 0], [3, 2]]):.3f}")
        0.156
    """
    return per_bit(information_gain(table), split_information(table))


def chi_square(table: ArrayLike) -> Array:
    r"""Pearson's distance between the counts seen and those expected if branch and class were
    independent. Empty branches and absent classes add nothing.

    $$\chi^2 = \sum_{v, c} \frac{(n_{vc} - e_{vc})^2}{e_{vc}}, \qquad e_{vc} = \frac{n_v n_c}{n}$$

    Examples:
        >>> print(f"{chi_square([[2, 3], [4, 0], [3, 2]]):.3f}")
        3.547
    """
    table = floats(table)
    expected = table.sum(axis=-1, keepdims=True) * shares(table.sum(axis=-2, keepdims=True))
    return ((table - expected) ** 2 / (expected + TINY)).sum(axis=(-2, -1))


def g_statistic(table: ArrayLike) -> Array:
    r"""The likelihood-ratio counterpart of $\chi^2$, which is a multiple of the gain.

    $$G = 2 \sum_{v, c} n_{vc} \ln \frac{n_{vc}}{e_{vc}} = 2 n \ln 2 \cdot \mathrm{Gain}$$

    Examples:
        >>> print(f"{g_statistic([[2, 3], [4, 0], [3, 2]]):.3f}")
        4.789
    """
    return 2 * math.log(2) * floats(table).sum(axis=(-2, -1)) * information_gain(table)


class Impurity(NamedTuple):
    r"""An impurity $i$, and how to keep it up to date as rows arrive one at a time.

    Both entropy and Gini depend on the class counts only through $n$ and one sum,
    $s = \sum_c \mathrm{term}(n_c)$. A new row changes one term of it, however many classes there
    are, which is what lets the search for a threshold try every cut in one pass. That search is
    handed `ENTROPY` or `GINI`, below. A formula over tables takes the plain `entropy` or `gini`.

    Attributes:
        of: $i$, as a function of class counts.
        term: What one class adds to $s$.
        total: $n \cdot i$, as a function of $n$ and $s$.
    """

    of: Callable[[Array], Array]
    term: Callable[[Array], Array]
    total: Callable[[Array, Array], Array]


ENTROPY = Impurity(entropy, term=p_log_p, total=lambda n, s: p_log_p(n) - s)
GINI = Impurity(gini, term=lambda n_c: n_c * n_c, total=lambda n, s: n - s / (n + TINY))
