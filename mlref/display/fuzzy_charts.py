"""A picture of a linguistic variable."""

from itertools import cycle

import numpy as np

from mlref.backend import ArrayLike
from mlref.display.picture import GREY, Chart
from mlref.display.text import printable
from mlref.fuzzy import Variable

_MOST_TICKS = 500


def membership_functions(variable: Variable, values: ArrayLike = ()) -> Chart:
    """Each term's membership across the variable's range, with a tick for each of some values."""
    values = np.asarray(values, dtype=float)
    corners = [x for term in variable.terms.values() for x in (term.a, term.b, term.c, term.d)]
    points = np.array([*corners, *values])
    points = points[np.isfinite(points)] if np.isfinite(points).any() else np.zeros(1)
    margin = 0.08 * (np.ptp(points) or 1)
    low, high = points.min() - margin, points.max() + margin
    x = np.union1d(np.linspace(low, high, 400), np.clip(corners, low, high))

    chart = Chart(6.0, 2.6)
    with chart.style():
        axes, dashes = chart.axes, cycle(["-", "--", "-."])
        lines = [axes.plot(x, mu, next(dashes))[0] for mu in variable.memberships(x).T]
        ticks = values[:: len(values) // _MOST_TICKS + 1]
        axes.plot(ticks, np.full(len(ticks), -0.06), "|", color=GREY)
        axes.set(xlabel=printable(variable.name), ylabel="membership", xlim=(low, high))
        words = [printable(word) for word in variable.terms]
        chart.figure.legend(lines, words, loc="outside upper center", ncols=5)
    return chart
