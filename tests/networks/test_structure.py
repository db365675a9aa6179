import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

import mlref
from mlref import InputError, networks
from mlref.networks import Graph, Knowledge, em, fit, hill_climb, score
from mlref.networks.cases import as_cases
from mlref.networks.equivalence import extension
from mlref.networks.structure import order_mcmc
from mlref.networks.structure.ges import delete, deletions, insert, insertions, restricted_pdag
from mlref.networks.structure.order_mcmc import Families
from mlref.networks.structure.search import Search
from mlref.working import Working
from tests.benchmarks.gpu import chain
from tests.networks.plain import (
    all_dags,
    orders_of,
    pattern,
    random_network,
    with_missing_values,
)

HEART = networks.load("heart-disease")
DATA = HEART.sample(3000, random_state=0)
LEARNERS = {
    "climb": hill_climb,
    "tabu": lambda data, **options: hill_climb(data, tabu=5, restarts=2, **options),
    "ges": networks.ges,
    "rpdag": networks.rpdag_search,
    "k2": lambda data, **options: networks.k2(data, data.names, **options),
    "pc": networks.pc,
    "structural": lambda data, **options: networks.structural_em(data, completions=2, **options),
    "mcmc": lambda data, **options: networks.order_mcmc(data, steps=60, burn_in=60, **options),
}


def test_cooper_and_herskovits_posteriors():
    data = mlref.datasets.load("cooper-herskovits")
    chances = {arcs: math.exp(score(arcs, data, "k2")) for arcs in all_dags(("x1", "x2", "x3"))}
    chained = chances[frozenset([("x1", "x2"), ("x2", "x3")])]
    assert chained / sum(chances.values()) == pytest.approx(0.109, abs=5e-4)


@pytest.mark.parametrize("name", ["bic", "aic", "k2", "bdeu", "loglik"])
def test_packed_counting_scores_as_plain_counting_does(name):
    table = random_network(0, n=9, most_states=5).sample(9000, 0)
    cases = as_cases(replace(table, weights=np.arange(9000) % 3 / 2))
    for parents in [], [7], [0, 3, 5], [0, 1, 3, 5]:
        packed = Search("", cases, name, 3.0).scorer.with_each(2, parents)
        for x in set(range(9)) - {2, *parents}:
            arcs = [(cases.names[z], cases.names[2]) for z in (*parents, x)]
            plain = networks.family_scores(arcs, cases, name, 3.0)[cases.names[2]]
            assert packed[x] == pytest.approx(plain)


def bic_by_loops(table):
    q, r = table.shape
    likelihood = sum(n * math.log(n / sum(row)) for row in table for n in row if n)
    return likelihood - math.log(table.sum()) / 2 * q * (r - 1)


@pytest.mark.parametrize("name", ["tabu", "k2", "mcmc"])
def test_a_score_of_ones_own_is_handed_each_whole_table(name):
    data, working = random_network(0, n=6, most_states=5).sample(400, 0), Working("")
    learned = LEARNERS[name](data, score=bic_by_loops, working=working)
    assert learned.arcs and set(learned.arcs) == set(LEARNERS[name](data, score="bic").arcs)
    assert name == "mcmc" or "The bic_by_loops score starts" in working.to_text()


@pytest.mark.parametrize("name", ["climb", "tabu", "ges", "rpdag", "k2"])
@pytest.mark.parametrize("seed", range(5))
def test_the_moves_in_a_working_add_up_to_the_score(name, seed):
    data, working = random_network(seed, n=7).sample(2000, seed), Working("")
    learned = LEARNERS[name](data, score="bic", working=working)
    reached = [
        section.values["start"] + gain
        for section in working.sections[:-1]
        for gain in itertools.accumulate((gain for _, gain in section.values["moves"]), initial=0)
    ]
    assert max(reached) == pytest.approx(score(learned, data))


@pytest.mark.parametrize("seed", range(4))
def test_no_neighbour_of_a_summit_is_higher(seed):
    data = random_network(seed, n=4, density=0.7).sample(400, seed)
    cases, dags = as_cases(data), all_dags(tuple(data.names))
    summit = frozenset(hill_climb(cases).arcs)
    near = [arcs for arcs in dags if len(set(map(frozenset, arcs ^ summit))) == 1]
    assert max(score(arcs, cases) for arcs in near) <= score(summit, cases) + 1e-6
    summit = frozenset(networks.rpdag_search(cases).arcs)
    alike = [arcs for arcs in dags if pattern(arcs, True) == pattern(summit, True)]
    near = [arcs for arcs in dags if any(len(arcs ^ other) == 1 for other in alike)]
    assert max(score(arcs, cases) for arcs in near) <= score(summit, cases) + 1e-6


def test_ges_operators_reach_exactly_the_classes_one_arc_away(monkeypatch):
    search = Search("", dict.fromkeys("abcd", ["x", "y"] * 20), "bic")
    monkeypatch.setattr(search, "gains", lambda *_: np.ones(4))  # so that none is skipped
    patterns = {arcs: pattern(arcs) for arcs in all_dags("abcd")}
    for wanted, arcs in {p: arcs for arcs, p in patterns.items()}.items():
        alike = [other for other, p in patterns.items() if p == wanted]
        near = {p for other, p in patterns.items() if any(len(other ^ a) == 1 for a in alike)}
        links, reached = Graph("abcd", arcs).equivalence_class().matrix(), set()
        for operators, apply in (insertions, insert), (deletions, delete):
            for operator in operators(search, links):
                if apply(after := links.copy(), operator):
                    reached.add(pattern(Graph.of("abcd", extension(after)).arcs))
        assert reached == near


def test_a_restricted_pdag_stands_for_the_graphs_with_its_head_to_head_patterns():
    pairs = {
        (pattern(arcs, shielded=True), restricted_pdag(Graph("abcd", arcs).matrix()).tobytes())
        for arcs in all_dags("abcd")
    }
    assert len(pairs) == len({p for p, _ in pairs}) == len({r for _, r in pairs})


@pytest.mark.parametrize("name", ["tabu", "ges", "k2", "pc"])
def test_enough_data_gives_the_true_class(name):
    learned = LEARNERS[name](HEART.sample(50_000, random_state=0))
    assert networks.structural_hamming_distance(learned, HEART) == 0


@pytest.mark.parametrize("seed", range(3))
def test_structural_em_finds_the_links_when_few_rows_are_complete(seed):
    incomplete, working = with_missing_values(HEART.sample(8000, seed), 0.3, seed), Working("")
    learned = networks.structural_em(incomplete, working=working)
    assert pattern(learned.arcs)[0] >= pattern(HEART.arcs)[0]
    assert len(learned.arcs) <= len(HEART.arcs) + 1  # a local summit can have a spare arc
    kept = [section.values["observed"] for section in working.sections if section.values["kept"]]
    bic = learned.log_probability(incomplete).sum() - math.log(8000) / 2 * learned.n_parameters
    assert kept == sorted(kept)
    assert kept[-1] == pytest.approx(bic)


@pytest.mark.parametrize("before", [[], [("v3", "v0")]])
def test_order_mcmc_agrees_with_enumerating_every_graph(before):
    cases = as_cases(random_network(2, n=4, density=0.8).sample(60, 0))
    dags = all_dags(cases.names)
    scores = np.array([score(arcs, cases, "bdeu") for arcs in dags])
    weights = np.exp(scores - scores.max()) * [
        len(orders_of(cases.names, [*a, *before])) for a in dags
    ]
    found = networks.order_mcmc(cases, steps=2000, burn_in=100, knowledge=Knowledge(before=before))
    for arc, probability in found.probabilities.items():
        exact = weights[[arc in arcs for arcs in dags]].sum() / weights.sum()
        assert probability == pytest.approx(exact, abs=0.025)


def parity(bits, rows=300):
    """Random bits, and the exclusive-or of the last two."""
    cells = np.random.default_rng(0).integers(2, size=(bits, rows))
    return {f"v{j}": column for j, column in enumerate(cells)} | {"y": cells[-1] ^ cells[-2]}


def test_order_mcmc_considers_parents_that_are_useless_alone():
    found = networks.order_mcmc(parity(19), max_parents=2, steps=600, burn_in=100)
    assert not found.unconsidered and found.disagreement < 0.25
    arcs = itertools.permutations(["v17", "v18", "y"], 2)  # whichever is last has the other two
    assert sum(found[arc] for arc in arcs) == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize("limit", ["MOST_SCORED", "MOST_KEPT", None])
def test_an_arc_that_was_never_considered_has_no_probability(limit, monkeypatch):
    monkeypatch.setattr(order_mcmc, "FEW_CANDIDATES", 2)
    if limit:
        monkeypatch.setattr(order_mcmc, limit, 1)
    found = networks.order_mcmc(parity(6), steps=50, burn_in=50, candidates=None if limit else 2)
    assert len(found.probabilities) == 7 * 2 and len(found.unconsidered) == 7 * 4
    assert all(math.isnan(found[arc]) for arc in found.unconsidered)
    assert "only 2 candidate parents" in repr(found)
    if limit == "MOST_KEPT":
        assert {("v4", "y"), ("v5", "y")} <= found.probabilities.keys()


def test_chains_that_disagree_say_so():
    found = networks.order_mcmc(DATA, steps=1, burn_in=0)
    assert found.disagreement > 0.9 and "The chains disagree" in repr(found)


def test_each_place_of_a_variable_scores_as_the_sum_over_all_graphs_does():
    cases = as_cases(random_network(1, n=4, density=0.8).sample(2000, 0))
    families = Families(Search("", cases, "bdeu", max_parents=3), None)
    assert len(families.scores) < 4 * 8  # some are negligible
    for place, found in enumerate(families.of_each_place(2, [3, 0, 1])):
        order = ["v3", "v0", "v1"]
        order.insert(place, "v2")
        forward = set(itertools.combinations(order, 2))
        scores = [score(arcs, cases, "bdeu") for arcs in all_dags(cases.names) if arcs <= forward]
        assert found == pytest.approx(np.logaddexp.reduce(scores), abs=1e-3)


def test_pc_states_where_it_stopped_on_a_hidden_cause():
    random, working = np.random.default_rng(0), Working("")
    cause = random.random(2000) < 0.5
    found = networks.pc(
        {f"v{j}": cause ^ (random.random(2000) < 0.2) for j in range(20)}, working=working
    )
    assert "a set of more than 2" in repr(found) and found.note in working.steps
    assert "more than 0" in networks.pc(DATA, max_given=0).note
    assert networks.pc(DATA).note == networks.pc(DATA, max_given=5).note == ""


def test_pc_makes_a_test_however_large_its_table():
    cause = np.random.default_rng(0).integers(120, size=3000)
    columns = {"a": cause, "b": cause // 2 + 60 * (np.arange(3000) % 2)}
    columns["c"] = cause // 3 + 40 * (np.arange(3000) // 2 % 3)
    found = networks.pc({name: list(map("s{}".format, v)) for name, v in columns.items()})
    assert sorted(map(sorted, found.arcs + found.edges)) == [["a", "b"], ["a", "c"]]


@pytest.mark.parametrize("name", ["bic", "aic", "k2", "bdeu", "loglik"])
def test_a_family_too_large_to_count_whole_has_its_true_score(name):
    cells = np.random.default_rng(0).integers(110, size=(3, 2000))
    cases = as_cases({x: list(map("s{}".format, v)) for x, v in zip("abc", cells, strict=True)})
    whole = networks.family_scores([("a", "c"), ("b", "c")], cases, name, 3.0)["c"]
    assert Search("", cases, name, 3.0).scorer.family(2, [0, 1]) == pytest.approx(whole)


def test_em_and_structural_em_say_when_they_stop_at_a_limit():
    incomplete = with_missing_values(HEART.sample(1000, 0), 0.3)
    assert "max_iterations=2" in em(HEART, incomplete, max_iterations=2).note
    assert em(HEART, incomplete).note == ""
    assert "max_rounds=1" in repr(networks.structural_em(incomplete, completions=1, max_rounds=1))


FORMS = {  # each goes against the data
    "roots": (["HeartDisease"], lambda g: not g.parents["HeartDisease"]),
    "leaves": (["HeartDisease"], lambda g: not g.children("HeartDisease")),
    "causes": ([("Exercise", "Heartburn")], lambda g: ("Exercise", "Heartburn") in g.arcs),
    "unlinked": (
        [("Heartburn", "Diet")],
        lambda g: {"Heartburn", "Diet"} not in map(set, g.arcs + g.edges),
    ),
    "independent": (
        [("Diet", "ChestPain", ["Exercise"])],
        lambda g: g.d_separated("Diet", "ChestPain", "Exercise"),
    ),
    "before": ([("ChestPain", "Diet")], lambda g: "Diet" not in g.with_ancestors("ChestPain")),
    "order": (DATA.names[::-1], lambda g: all(DATA.index(x) > DATA.index(y) for x, y in g.arcs)),
}
DIRECTED = {"roots", "leaves", "causes", "before", "order"}
REFUSED = {"ges": DIRECTED, "rpdag": DIRECTED, "pc": {"independent"}, "mcmc": {"independent"}}
REFUSED["k2"] = {"before", "order"}  # these contradict the order that it is given


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("form", FORMS)
def test_knowledge_is_honoured_or_refused_by_name(name, form):
    statement, holds = FORMS[form]
    knowledge = Knowledge(**{form: statement})
    assert not holds(HEART)
    if form in REFUSED.get(name, ()):
        with pytest.raises(InputError, match=form):
            LEARNERS[name](DATA, knowledge=knowledge)
    else:
        learned = LEARNERS[name](DATA, knowledge=knowledge)
        assert learned.arcs
        assert holds(Graph(DATA.names, learned.arcs) if name == "mcmc" else learned)


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ({"leaves": ["a"]}, "'a' causes 'b', but 'a' is a leaf"),
        ({"unlinked": [("c", "b")]}, "'b' causes 'c', but the two are unlinked"),
        ({"before": [("c", "a")]}, "'c' is before 'a'.* cycle"),
        ({"order": ["b", "a", "c"]}, "the order has 'b' before 'a'.* cycle"),
        ({"independent": [("a", "c", [])]}, "given nothing, but the causes 'a' → 'b', 'b' → 'c'"),
    ],
)
def test_contradictions_are_named(statements, message):
    with pytest.raises(InputError, match=message):
        Knowledge(causes=[("a", "b"), ("b", "c")], **statements)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            lambda: hill_climb({"a": ["x", None], "b": ["u", "v"]}),
            "missing values in 'a'. Use structural_em",
        ),
        (lambda: fit([], {"a": ["x", None]}), "missing values in 'a'. Use em"),
        (lambda: hill_climb(mlref.datasets.load("iris")), "holds measurements"),
        (lambda: hill_climb({"id": [f"n{k}" for k in range(2000)]}), "'id' has 2,000 states"),
        (lambda: hill_climb(DATA[:0]), "no rows"),
        (lambda: hill_climb(replace(DATA, weights=np.full(3000, 1e-4))), "add up to 0.3"),
        (lambda: hill_climb(DATA, "big"), "Did you mean 'bic'"),
        (lambda: networks.ges(DATA, "k2"), "equal for equivalent graphs"),
        (lambda: networks.rpdag_search(DATA, networks.k2_score), "equal for equivalent graphs"),
        (lambda: hill_climb(DATA, lambda table: math.nan), "one number for a table, but gave nan"),
        (lambda: score([], DATA, lambda table: table.sum(axis=0)), "one number for a table"),
        (lambda: networks.k2(DATA, DATA.names[1:]), "leaves out 'Exercise'"),
        (lambda: hill_climb(DATA, knowledge=Knowledge(roots=["Age"])), "no variable 'Age'"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(InputError, match=message):
        action()


@pytest.mark.parametrize("name", LEARNERS)
def test_degenerate_data_has_no_arcs(name):
    for columns in {"a": ["x", "y"]}, {"a": ["x"] * 9, "b": ["u", "v", "w"] * 3}:
        assert LEARNERS[name](mlref.as_table(columns)).arcs == []


def test_a_tie_goes_to_the_earlier_column():
    assert hill_climb({"z": [0, 1] * 9, "a": [0, 1] * 9}).arcs == [("z", "a")]


@pytest.mark.parametrize("name", ["climb", "pc"])
def test_a_weight_counts_as_repeated_rows(name):
    weights = np.arange(len(DATA)) % 3
    weighted = LEARNERS[name](replace(DATA, weights=weights.astype(float)))
    assert weighted.arcs == LEARNERS[name](DATA[np.arange(len(DATA)).repeat(weights)]).arcs


@pytest.mark.parametrize("name", LEARNERS)
def test_cupy_learns_the_same(name, cupy):
    data = with_missing_values(DATA[np.arange(1000)], 0.1) if name == "structural" else DATA
    with mlref.use_backend("cupy"):
        on_device = LEARNERS[name](data)
    assert on_device.arcs == LEARNERS[name](data).arcs != []


@pytest.mark.gpu
def test_a_climb_on_cupy_uploads_once_and_seldom_waits():
    emulator = pytest.importorskip("cupy_on_cpu", reason="only cupy on the CPU counts its calls")
    (table,) = chain(50_000)
    with mlref.use_backend("cupy"):
        before = dict(emulator.counters())
        found = hill_climb(table)
        used = {name: total - before.get(name, 0) for name, total in emulator.counters().items()}
    assert found.arcs == hill_climb(table).arcs
    assert (used["n_h2d"], used["b_h2d"]) == (1, table.cells.nbytes)  # so it is encoded there
    assert used["n_launch"] < 1500 and used["n_d2h"] < 400
    assert used["b_d2h"] < 4e6  # the tables of counts. The codes would be another million.


def test_the_rows_go_to_the_device_once(stand_in):
    with mlref.use_backend("cupy"):
        hill_climb(DATA)
    assert stand_in.traffic["to device"] == 1
