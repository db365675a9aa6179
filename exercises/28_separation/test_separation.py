import pytest

from mlref.course import Case, check, mistake, same
from mlref.networks import Graph

LAWN = {"rain": [], "hose": [], "wet": ["rain", "hose"], "mud": ["wet"]}


def graphs(rng):
    for size in [3, 4, 4, 5, 5, 6, 6, 6] * 5:
        names = rng.sample("abcdef", size)
        yield {x: rng.sample(names[:k], min(k, rng.randint(0, 2))) for k, x in enumerate(names)}


def built(graph):
    return Graph(graph, [(parent, child) for child in graph for parent in graph[child]])


@pytest.mark.points(3)
def test_ancestors(answer, rng):
    pairs = [(LAWN, ["mud"]), *((graph, rng.sample(list(graph), 2)) for graph in graphs(rng))]
    cases = [Case(g, names, gives=sorted(built(g).with_ancestors(names))) for g, names in pairs]
    check(answer.ancestors, cases)


@pytest.mark.points(7)
def test_separated(answer, rng):
    questions = [(LAWN, "rain", "hose", given) for given in ([], ["wet"], ["mud"])]
    diamond = {"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"]}
    chain = {"a": [], "b": ["a"], "c": ["b"], "d": ["c"], "e": ["d"], "f": ["e"]}
    questions += [(diamond, "a", "d", ["b", "c"]), (diamond, "b", "c", ["a", "d"])]
    questions += [(chain, "a", "f", []), (chain, "f", "a", [])]
    for graph in graphs(rng):
        x, y, *given = rng.sample(list(graph), rng.randint(2, min(4, len(graph))))
        questions.append((graph, x, y, given))
    check(answer.separated, [Case(*q, gives=built(q[0]).d_separated(*q[1:])) for q in questions])


@mistake("ancestors", "Those are only the parents. Go on to their parents too.")
def one_step(got, expected, graph, names):
    return same(got, sorted({*names, *(parent for name in names for parent in graph[name])}))


@mistake(
    "separated",
    "An unseen common effect does not link its causes. Keep only the ancestors.",
)
def nothing_dropped(got, expected, graph, x, y, given):
    observed = {f"below {name}": [name] for name in graph}
    return same(got, built(graph | observed).d_separated(x, y, [*given, *observed]))
