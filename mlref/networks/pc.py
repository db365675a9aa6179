"""PC-stable (Spirtes, Glymour and Scheines, 2000; Colombo and Maathuis, 2014).

Start with every pair linked. Unlink a pair once some set of neighbours makes it independent,
trying small sets first. Then direct the v-structures, and whatever follows from them.

It is *stable* because the neighbours are noted before each size of set, so that the links found
do not depend on the order of the columns. Their directions still can.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import require
from mlref.networks.cases import Cases, as_cases
from mlref.networks.equivalence import arcs_of, follow_meek, members
from mlref.networks.graph import Graph
from mlref.networks.independence import Independence, check_test, judge
from mlref.networks.knowledge import Constraints, Knowledge
from mlref.networks.limits import MAX_FAMILY
from mlref.networks.parameters import require_complete
from mlref.networks.pc_log import PCLog
from mlref.networks.separation import reachable
from mlref.networks.tally import Tally, check_learnable, counts_where_seen
from mlref.working import Working

AFFORDABLE = 200_000
"""By default, the most tests that the sets of two or more may call for."""

Separators = dict[frozenset[int], tuple[int, ...]]
Tester = Callable[[int, list[int], tuple[int, ...]], Iterator[tuple[int, Independence]]]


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

    Tests can disagree, and then the first v-structure in column order wins. No cycle is made.
    With `adjust=False`, the links are bnlearn's; a few directions may differ.

    Args:
        data: A table, a data set or a frame, without gaps.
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
    check_test(test)
    require("alpha", alpha, above=0, at_most=1)
    cases = as_cases(data)
    check_learnable(cases)
    require_complete(cases, "Use structural_em (--method structural-em), or drop those rows")
    if max_given is not None:
        require("max_given", max_given, at_least=0, whole=True)
    known = Constraints(knowledge, cases.names, "PC", refuses=["independent"])
    log = PCLog(working, cases.names, alpha)
    tester = _Tester(cases, test, adjust)
    links, separators, untried = skeleton(tester, known, alpha, max_given, log)
    direct(links, separators, known, log)
    graph = Graph.of(cases.names, links)
    if untried:
        graph.note = log.stopped(untried)
    return graph


def skeleton(
    test: Tester, known: Constraints, alpha: float, max_given: int | None, log: PCLog
) -> tuple[Array, Separators, int | None]:
    """The links that no test removes, the sets that removed the rest, and any size left untried."""
    links = known.allowed | known.allowed.T
    separators: Separators = {}
    size = cost = 0
    while tests := most_tests(links, size):  # until no variable has enough neighbours
        cost += tests if size >= 2 else 0
        if cost > AFFORDABLE if max_given is None else size > max_given:
            return links, separators, size
        for x, ys, given in questions(links, known, size):
            for y, result in test(x, ys, given):  # is x independent of y, given these?
                log.tested(x, y, given, result)
                if result.pvalue > alpha:
                    links[x, y] = links[y, x] = False
                    separators[frozenset((x, y))] = given
        size += 1
    return links, separators, None


def most_tests(links: Array, size: int) -> int:
    """How many tests the sets of one size call for, if none removes a link."""
    return sum(k * math.comb(k - 1, size) for k in links.sum(axis=1).tolist() if k)


def questions(
    links: Array, known: Constraints, size: int
) -> Iterator[tuple[int, list[int], tuple[int, ...]]]:
    """Each variable, the neighbours that it is still linked to, and a set to test them against."""
    neighbours = [members(row) for row in links]  # noted before any is unlinked: PC is stable
    fixed = known.required | known.required.T
    asked: set[tuple[int, int, tuple[int, ...]]] = set()
    for x, around in enumerate(neighbours):
        progress.report(f"PC, sets of {size}", x / len(links))
        for given in itertools.combinations(around, size):
            ys = [y for y in around if links[x, y] and y not in given and not fixed[x, y]]
            if ys := [y for y in ys if (y, x, given) not in asked]:  # not from the other end too
                asked.update([(x, y, given) for y in ys])
                yield x, ys, given


def direct(links: Array, separators: Separators, known: Constraints, log: PCLog) -> None:
    """Direct, in place, what is known, then the v-structures, then what follows."""

    def is_possible(x: int, y: int) -> bool:
        forward = arcs_of(links) | known.earlier
        makes_cycle = x in reachable([y], lambda z: members(forward[z]))
        return bool(links[x, y] and known.allowed[x, y]) and not makes_cycle

    def point(x: int, y: int, reason: str) -> bool:
        if is_new := bool(links[y, x]) and is_possible(x, y):
            links[y, x] = False
            log.directed(x, y, reason)
        return is_new

    for x, y in np.argwhere(links & ~known.allowed.T).tolist():
        if not point(x, y, "the knowledge rules out the other way"):
            links[x, y] = links[y, x] = False  # and this way would make a cycle
    adjacent = links | links.T
    for z in range(len(links)):
        for x, y in itertools.combinations(members(adjacent[z]), 2):
            given = separators.get(frozenset((x, y)), (z,))
            if z not in given and is_possible(x, z) and is_possible(y, z):
                for end in x, y:
                    point(end, z, log.v_structure(x, y, z))
    follow_meek(links, point)


class _Tester:
    """Tests x against several variables in one pass over the rows."""

    def __init__(self, cases: Cases, test: str, adjust: bool) -> None:
        self.cases, self.test, self.adjust = cases, test, adjust

    def __call__(
        self, x: int, ys: Sequence[int], given: tuple[int, ...]
    ) -> Iterator[tuple[int, Independence]]:
        sizes = self.cases.sizes
        strata = math.prod(sizes[v] for v in given)
        step = MAX_FAMILY // (strata * sizes[x] * max(sizes[y] for y in ys))
        if not step or strata > len(self.cases):  # too large to count whole, or mostly empty
            for y in ys:
                table = counts_where_seen(self.cases, given, [x, y])[None]
                yield y, judge(table, strata, np.array([sizes[y]]), self.test, self.adjust)[0]
            return
        for batch in (ys[start : start + step] for start in range(0, len(ys), step)):
            tally = Tally(self.cases, batch)
            counts = tally.extended([x, *given]).reshape(-1, sizes[x], strata)
            # The axes are y's states, x's states, the tests and the strata, until transposed.
            tables = np.zeros((tally.sizes.max(), sizes[x], len(batch), counts.shape[-1]))
            for place, (start, size) in enumerate(zip(tally.starts, tally.sizes, strict=True)):
                tables[:size, :, place] = counts[start : start + size]
            results = judge(
                tables.transpose(2, 3, 1, 0), strata, tally.sizes, self.test, self.adjust
            )
            yield from zip(batch, results, strict=True)
