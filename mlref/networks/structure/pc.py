r"""PC-stable (Spirtes, Glymour and Scheines, 2000; Colombo and Maathuis, 2014), and its tests.

1. **Link** every pair.
2. **Unlink** a pair once some set of neighbours makes it independent, trying small sets first.
3. **Direct** x → z ← y wherever x and y were separated by a set without their neighbour z.
4. **Direct** whatever follows from those v-structures, by Meek's rules in `equivalence.py`.

It is *stable* because the neighbours are noted before each size of set, so that the links found
do not depend on the order of the columns. Their directions still can.

A test's null hypothesis is that x and y are independent given some other variables. Split the rows
into *strata* by the states of those, work out $\chi^2$ or $G$ in each, and add them up. Under the
null hypothesis the sum follows a $\chi^2$ distribution. $G = 2 N \cdot I(x; y \mid \mathrm{given})$
in nats, so its test is the mutual-information test.

Our choices: tests can disagree, and then the first v-structure in column order wins. No cycle is
made. Missing values are refused.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.criteria import chi_square, g_statistic
from mlref.errors import no_such, require
from mlref.kernels.strata import sum_over_strata
from mlref.networks import narration
from mlref.networks.cases import Cases, as_cases
from mlref.networks.equivalence import arcs_of, follow_meek, members
from mlref.networks.graph import Graph, reachable
from mlref.networks.node import check_cells, check_distinct
from mlref.networks.structure.knowledge import Constraints, Knowledge
from mlref.networks.structure.scores import USE_STRUCTURAL_EM
from mlref.networks.structure.search import learnable_cases
from mlref.working import Trace, Working

AFFORDABLE = 200_000
"""By default, the most tests that the sets of two or more may call for."""

TESTS = {"mi": g_statistic, "chi2": chi_square}

Question = tuple[int, tuple[int, ...], int]
"""`(x, given, y)`: is x, given some other variables, independent of y?"""

Separators = dict[frozenset[int], tuple[int, ...]]
"""For each pair that was unlinked, the set that made it independent."""


def pc(
    data: Any,
    test: str = "mi",
    alpha: float = 0.05,
    *,
    adjust: bool = True,
    max_given: int | None = None,
    knowledge: Knowledge | None = None,
    working: Working | None = None,
) -> Graph:
    """Learn an equivalence class by tests of independence. It has `arcs` and undirected `edges`.

    With `adjust=False`, the links are bnlearn's; a few directions may differ.

    Args:
        data: A table, a data set or a frame, without missing values.
        test: `"mi"` or `"chi2"`. See `independence_test`.
        alpha: A pair is unlinked when a test's p-value is above this.
        adjust: Whether the degrees of freedom leave out empty strata, rows and columns. If they
            count, a test given several variables loses its power, and true links are removed.
        max_given: The largest set to test a pair against. The sets grow exponentially in number,
            so by default it is the largest for which those of two or more call for at most 200,000
            tests. If larger sets are left untried, the graph's `note` says so.
        knowledge: What is known of the graph. `independent` is refused, since the other tests
            may leave a path that breaks it.
        working: A working to write the tests into.

    Examples:
        >>> from mlref.networks import load
        >>> pc(load("heart-disease").sample(20_000, random_state=0)).edges
        [('Diet', 'Heartburn')]
    """
    require("alpha", alpha, above=0, at_most=1)
    if max_given is not None:
        require("max_given", max_given, at_least=0, whole=True)
    trace = Trace(steps=working.steps) if working else None
    cases = learnable_cases(data)
    cases.require_complete(USE_STRUCTURAL_EM)
    tester = Tester(cases, test, adjust)
    known = Constraints(knowledge, cases.names, "PC", refuses=["independent"])

    links = known.allowed | known.allowed.T
    separators: Separators = {}
    size = cost = 0
    while tests := most_tests(links, size):  # until no variable has enough neighbours
        cost += tests if size >= 2 else 0
        if cost > AFFORDABLE if max_given is None else size > max_given:
            break
        separators |= unlink(links, size, tester, alpha, known, trace)
        size += 1
    directions = direct(links, separators, known)

    graph = Graph.of(cases.names, links)
    if tests:
        graph.note = (
            f"No pair was tested against a set of more than {size - 1}, so some links may be "
            "indirect. To try larger sets, which takes much longer, raise max_given (--max-given)."
        )
    if trace:
        narration.directions(trace, cases.names, directions, graph.note)
    return graph


def most_tests(links: Array, size: int) -> int:
    """How many tests the sets of one size call for, if none removes a link."""
    return sum(k * math.comb(k - 1, size) for k in links.sum(axis=1).tolist() if k)


def unlink(
    links: Array, size: int, tester: "Tester", alpha: float, known: Constraints, trace: Trace | None
) -> Separators:
    """Remove, in place, each link that some set of `size` neighbours makes independent."""
    neighbours = [tuple(members(row)) for row in links]  # noted before any is unlinked: stability
    pairs = np.argwhere(np.triu(links & ~known.required & ~known.required.T)).tolist()
    untried = [questions(x, y, neighbours, size) for x, y in pairs]
    results: dict[Question, Independence] = {}
    separators = {}
    # No link's fate depends on another's, so in each round they all take their next test together.
    while asked := {question: rest for rest in untried if (question := next(rest, None))}:
        progress.report(f"PC, sets of {size}", 1 - len(asked) / len(pairs))
        results.update(zip(asked, tester.test(list(asked)), strict=True))
        untried = []
        for (x, given, y), rest in asked.items():
            if results[x, given, y].pvalue > alpha:
                links[x, y] = links[y, x] = False
                separators[frozenset((x, y))] = given
            else:
                untried.append(rest)
    if trace:
        narration.tests(trace, tester.cases.names, size, dict(sorted(results.items())), alpha)
    return separators


def questions(x: int, y: int, neighbours: Sequence[Sequence[int]], size: int) -> Iterator[Question]:
    """A link's tests: given each set of x's other neighbours, and then each new set of y's."""
    for given in itertools.combinations(neighbours[x], size):
        if y not in given:
            yield x, given, y
    for given in itertools.combinations(neighbours[y], size):
        if x not in given and not all(z in neighbours[x] for z in given):
            yield y, given, x


def direct(links: Array, separators: Separators, known: Constraints) -> list["Direction"]:
    """Direct, in place, what is known, then the v-structures, then what follows."""
    directions = []

    def is_possible(x: int, y: int) -> bool:
        forward = arcs_of(links) | known.earlier
        makes_cycle = x in reachable([y], lambda z: members(forward[z]))
        return bool(links[x, y] and known.allowed[x, y]) and not makes_cycle

    def point(x: int, y: int, reason: str | tuple[int, int]) -> bool:
        """Make the edge x − y the arc x → y, if that can be done."""
        if is_new := bool(links[y, x]) and is_possible(x, y):
            links[y, x] = False
            directions.append(Direction(x, y, reason))
        return is_new

    for x, y in np.argwhere(links & ~known.allowed.T).tolist():
        if not point(x, y, "the knowledge rules out the other way"):
            links[x, y] = links[y, x] = False  # and this way would make a cycle
    adjacent = links | links.T
    for z in range(len(links)):
        for x, y in itertools.combinations(members(adjacent[z]), 2):
            given = separators.get(frozenset((x, y)))
            if given is not None and z not in given and is_possible(x, z) and is_possible(y, z):
                point(x, z, (x, y))
                point(y, z, (x, y))
    follow_meek(links, point)
    return directions


class Direction(NamedTuple):
    """An arc x → y, and why: a rule in words, or the pair that was separated without y."""

    x: int
    y: int
    reason: str | tuple[int, int]


class Independence(NamedTuple):
    """A test's statistic, its degrees of freedom, and its p-value."""

    statistic: float
    df: int
    pvalue: float


class Tester:
    """One kind of test of conditional independence, on one set of data."""

    def __init__(self, cases: Cases, test: str, adjust: bool) -> None:
        if test not in TESTS:
            raise no_such("test", test, TESTS)
        self.cases = cases
        self.statistic = TESTS[test]
        self.adjust = adjust

    def test(self, asked: Sequence[Question]) -> list[Independence]:
        """Answer some questions whose sets are of one size."""
        from scipy.special import chdtrc

        variables = [(*given, x, y) for x, given, y in asked]
        statistic, df = sum_over_strata(self.cases.counter, self.in_each_stratum, variables)
        statistic = np.maximum(statistic, 0.0)
        if not self.adjust:  # df = strata × (rows − 1) (columns − 1)
            *given, rows, columns = np.array(self.cases.sizes, dtype=float)[variables].T
            df = np.prod(given, axis=0) * (rows - 1) * (columns - 1)
        pvalue = np.where(df > 0, chdtrc(df, statistic), 1.0)
        return list(map(Independence, statistic.tolist(), map(int, df), pvalue.tolist()))

    def in_each_stratum(self, tables: Array) -> tuple[Array, Array]:
        """The statistic and the adjusted degrees of freedom, for tables `(strata, x, y)`."""
        rows = np.maximum(tables.any(axis=2).sum(axis=1), 1)  # those that are not empty
        columns = np.maximum(tables.any(axis=1).sum(axis=1), 1)
        return self.statistic(tables), (rows - 1) * (columns - 1)


def independence_test(
    data: Any, x: str, y: str, given: Sequence[str] = (), test: str = "mi", adjust: bool = False
) -> Independence:
    """Is `x` independent of `y` given some other columns? A small p-value says no.

    Args:
        data: A table, a data set or a frame, without missing values in these columns.
        x: One column.
        y: Another.
        given: The columns to hold fixed.
        test: `"mi"` for mutual information, or `"chi2"` for Pearson's test.
        adjust: Whether the degrees of freedom leave out empty strata, rows and columns.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> result = independence_test(weather, "outlook", "play", test="chi2")
        >>> print(f"{result.statistic:.3f} {result.df} {result.pvalue:.3f}")
        3.547 2 0.170
    """
    names = [*([given] if isinstance(given, str) else given), x, y]
    check_distinct(names, "x, y and what is given")
    cases = as_cases(data, names)
    cases.require_complete("Drop those rows")
    what = f"The table for testing {x!r} against {y!r}"
    check_cells(what, math.prod(cases.sizes), "Give fewer variables.")
    *others, first, second = range(len(names))
    return Tester(cases, test, adjust).test([(first, tuple(others), second)])[0]
