"""Constructed concepts that need the right feature, and brute force for the counting."""

import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref.criteria import information_gain
from mlref.data import examples
from mlref.features import FICUS, Conjunctions, Constructor, Disjunctions, MOfN
from mlref.features.zheng import Not, Part, gains_after
from mlref.pipeline import Pipeline
from mlref.trees import C45
from tests.workings import assert_adds_up

STEPS = [Conjunctions, Disjunctions, MOfN, FICUS]
BITS = np.array(list(product([0, 1], repeat=10)))


def switches(bits):
    return {name: np.where(on, "on", "off") for name, on in zip("abcdefghij", bits.T, strict=False)}


def added(step):
    return [feature.attribute.name for feature in step.features_]


def mixed(rows=300, seed=0):
    """Numbers and labels with missing values, where both a sum and a conjunction matter."""
    random = np.random.default_rng(seed)
    x, colour = random.integers(0, 20, (2, rows)) / 2, random.choice(list("rgb"), (2, rows))
    y = (x[0] + x[1] > 9) & (colour[0] != "r")
    x[random.random(x.shape) < 0.05] = np.nan
    colour = np.where(random.random(colour.shape) < 0.05, None, colour)
    return mlref.data.as_table({"u": x[0], "v": x[1], "p": colour[0], "q": colour[1]}), y


def test_m_of_n_learns_its_concept_with_a_far_smaller_tree():
    y, seen = BITS[:, :7].sum(axis=1) >= 4, np.random.default_rng(0).permutation(1024)[:400]
    plain = C45().fit(switches(BITS[seen]), y[seen])
    model = Pipeline(prepare=[MOfN()]).fit(switches(BITS[seen]), y[seen])
    assert (model.model_.n_leaves_, model.score(switches(BITS), y)) == (2, 1)
    assert plain.n_leaves_ > 30 and plain.score(switches(BITS), y) < 0.95


def test_m_of_n_sees_through_noise():
    y = BITS[:, :5].sum(axis=1) >= 3
    noisy = y ^ (np.random.default_rng(0).random(1024) < 0.1)
    (feature,) = MOfN().fit(switches(BITS), noisy).features_
    holds = feature.values(BITS.astype(float))
    assert (holds == y).all() or (holds != y).all()


def test_conjunctions_end_replication():
    a, b, c, d, e, f = BITS.T[:6]
    y = (a & b) | (c & d) | (e & f)
    model = Pipeline(prepare=[Conjunctions()]).fit(switches(BITS), y)
    terms = {f"({p} = on and {q} = on)" for p, q in ("ab", "cd", "ef")}
    assert set(added(model.prepare_[0])) == terms
    assert (C45().fit(switches(BITS), y).n_leaves_, model.model_.n_leaves_) == (15, 4)


def test_disjunctions_find_the_clauses():
    a, b, c, d = BITS.T[:4]
    step = Disjunctions().fit(switches(BITS), (a | b) & (c | (1 - d)))
    assert set(added(step)) == {"(a = on or b = on)", "(c = on or d = off)"}


def test_negations_and_thresholds():
    rows = list(product(["red", "green", "blue", "grey"], range(10), range(3)))
    y = [colour != "red" and size <= 6 for colour, size, _ in rows]
    step = Conjunctions().fit(rows, y)
    assert added(step) == ["(x0 != red and x1 <= 6)"]
    new = [["blue", 2, 0], ["red", 2, 0], [None, 2, 0], ["blue", None, 0], ["pink", 2, 0]]
    assert step.transform(new).cells[:, -1].tolist() == [1, 0, 0, 0, 0]  # missing meets nothing


def test_a_decoy_is_added_and_then_dropped():
    y = BITS[:, :5].sum(axis=1) >= 3
    decoy = y ^ (np.random.default_rng(0).random(1024) < 0.2)
    X = switches(np.c_[BITS[:, :5], decoy])
    moves = mlref.explain(MOfN(), X, y)["At the root"].values["moves"]
    assert moves[0].condition // 2 == 5
    assert any(move.condition // 2 == 5 and not move.adds for move in moves)
    (name,) = added(MOfN().fit(X, y))
    assert name.startswith("at least 3 of") and "f =" not in name


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_one_count_scores_every_change(seed):
    random = np.random.default_rng(seed)
    X, _ = mixed(60, seed)
    training = examples(X, random.integers(0, 3, 60), random.uniform(0.5, 2, 60))
    conditions = [each for q in MOfN().questions(training) for each in (q, Not(q))]
    truth = np.array([condition.holds(X.cells) for condition in conditions])
    order = random.permutation(len(truth))
    chosen, part = tuple(order[:3].tolist()), Part(truth, training.y, training.weights)
    for tried, change in [(order[:3], -1), (order[3:], +1)]:
        gains = gains_after(part, chosen, tried, change)
        assert gains.shape == (len(tried), 3 + change)
        for (line, m), gain in np.ndenumerate(gains):
            table = np.zeros((2, 3))
            branch = (truth[list({*chosen} ^ {tried[line]})].sum(axis=0) > m).astype(int)
            np.add.at(table, (branch, training.y), training.weights)
            assert gain == pytest.approx(information_gain(table), abs=1e-9)


@pytest.mark.parametrize(
    ("concept", "feature"),
    [
        (lambda x: x[0] - x[1] > 0.3, "(x0 - x1)"),
        (lambda x: x[2] * x[4] > 0, "(x2 * x4)"),  # neither column gains anything alone
        (lambda x: x[0] * x[1] + x[3] > 0.1, "((x0 * x1) + x3)"),
    ],
)
def test_ficus_finds_the_formula(concept, feature):
    X = np.random.default_rng(0).uniform(-1, 1, (500, 6))
    model = Pipeline(prepare=[FICUS()]).fit(X, concept(X.T))
    assert (added(model.prepare_[0]), model.model_.n_leaves_) == ([feature], 2)


def test_ficus_takes_a_grammar_of_the_users_own():
    X = np.random.default_rng(0).uniform(-1, 1, (400, 4))
    step = FICUS(grammar=[Constructor("hypot({}, {})", np.hypot)])
    assert added(step.fit(X, X[:, 1] ** 2 + X[:, 3] ** 2 < 0.6)) == ["hypot(x1, x3)"]


def test_ficus_solves_the_first_monks_problem():
    robots = np.array(list(product("123", "123", "12", "123", "1234", "12")), dtype=object)
    X = {f"a{j + 1}": "v" + robots[:, j] for j in range(6)}
    y = (robots[:, 0] == robots[:, 1]) | (robots[:, 4] == "1")
    model = Pipeline(prepare=[FICUS()]).fit(X, y)
    assert (added(model.prepare_[0]), model.score(X, y)) == (["((a1 = a2) or a5 = v1)"], 1)


def test_ficus_finds_features_that_matter_only_in_a_context():
    random = np.random.default_rng(0)
    x, kind = random.uniform(-1, 1, (4, 1000)), random.choice(["p", "q"], 1000)
    y = np.where(kind == "p", x[0] * x[1] > 0, 2 + (x[2] * x[3] > 0))
    X = {"kind": kind, **{f"x{j}": x[j] for j in range(4)}}
    assert set(added(FICUS(grammar="arithmetic").fit(X, y))) == {"(x0 * x1)", "(x2 * x3)"}


def test_ficus_makes_a_missing_value_of_what_is_not_finite():
    X = np.random.default_rng(0).uniform(1, 5, (300, 2))
    step = FICUS(grammar=[Constructor("{} / {}", np.divide)]).fit(X, X[:, 0] > 1.5 * X[:, 1])
    new = step.transform([[6, 2], [1, 0], [None, 1], [1e300, 1e-300]]).cells[:, -1]
    np.testing.assert_array_equal(new, [3, np.nan, np.nan, np.nan])


def test_ficus_searches_a_sample_of_a_long_table():
    X = np.random.default_rng(0).uniform(-1, 1, (6000, 2))
    step = FICUS(rounds=1)
    assert step.fit_transform(X, X[:, 0] * X[:, 1] > 0.1).shape == (6000, 3)
    assert added(step) == ["(x0 * x1)"]


@pytest.mark.parametrize("kind", STEPS)
def test_noise_builds_nothing(kind):
    X, _ = mixed()
    step = kind().fit(X, np.random.default_rng(1).integers(0, 2, 300))
    assert (added(step), str(step)) == ([], "No feature gains enough to be added.")


@pytest.mark.parametrize("kind", STEPS)
def test_a_weight_of_two_is_two_copies(kind):
    (X, y), weights = mixed(), np.random.default_rng(0).integers(1, 4, 300)
    copies = np.arange(300).repeat(weights)
    assert added(kind().fit(X, y, weights)) == added(kind().fit(X[copies], y[copies])) != []


@pytest.mark.parametrize("kind", STEPS)
def test_cupy_gives_the_same(kind, cupy):
    X, y = mixed()
    with mlref.use_backend("cupy"):
        step = kind().fit(X, y)
    assert added(step) == added(kind().fit(X, y)) != []


@pytest.mark.parametrize("kind", STEPS)
def test_the_working_adds_up_and_a_pickle_works(kind):
    (X, y), step = mixed(), kind()
    assert assert_adds_up(step.fit_explained(X, y))
    copy = pickle.loads(pickle.dumps(step))
    np.testing.assert_array_equal(copy.transform(X).cells, kind().fit_transform(X, y).cells)


@pytest.mark.parametrize("kind", STEPS)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[None, 1]] * 10, ["p", "q"] * 5),
        ([[f"id{i}"] for i in range(40)], ["p", "q"] * 20),
        ([[1e308, 2e-310], [-1e308, 1e-310], [0, 0]] * 9, ["p", "q", None] * 9),
    ],
)
def test_awkward_tables_come_back_whole(kind, X, y):
    step = kind()
    assert step.fit_explained(X, y).to_text()
    assert step.transform(X).shape == (len(X), len(X[0]))


def test_keep_limits_the_columns_and_a_repeated_step_repeats_no_name():
    a, b, c, d, e, f = BITS.T[:6]
    X, y = switches(BITS), (a & b) | (c & d) | (e & f)
    assert len(added(Conjunctions(keep=2).fit(X, y))) == 2
    twice = Pipeline(prepare=[Conjunctions(), Conjunctions()]).fit(X, y).model_.header_.attributes
    assert len({attribute.name for attribute in twice}) == len(twice)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (MOfN(keep=0), "keep must be"),
        (MOfN(max_conditions=1), "max_conditions must be"),
        (FICUS(rounds=0), "rounds must be"),
        (FICUS(beam=1000), "beam must be"),
        (FICUS(grammar="logik"), "Did you mean 'logic'"),
        (FICUS(grammar=[np.add]), "list of Constructors"),
    ],
)
def test_bad_parameters(step, words):
    with pytest.raises(mlref.InputError, match=words):
        step.fit(*mixed(20))


def test_too_many_conditions_are_refused():
    X = np.random.default_rng(0).choice(list("abcdefghijklmnop"), (1000, 14))
    with pytest.raises(mlref.InputError, match="Choose fewer columns"):
        MOfN().fit(X, np.arange(1000))


@pytest.mark.parametrize("name", ["conjunctions", "disjunctions", "m-of-n", "ficus:grammar=logic"])
def test_the_command(run, name):
    result = run("fit", "vote", "--prepare", name, "--explain")
    assert result.status == 0 and "The new columns" in result.out


def test_a_rare_value_of_a_column_of_many_can_be_a_condition():
    town = np.r_[np.arange(1800) % 30, [30] * 40]
    X = {"town": [f"t{n}" for n in town], "even": np.arange(len(town)) % 4 < 2}
    found = Conjunctions().fit(X, (town == 30) & X["even"]).features_[0]
    assert found.attribute.name == "(town = t30 and even = True)"


def test_the_bounds_of_a_search_are_stated():
    y = BITS[:, 0] & BITS[:, 1]
    assert "(max_rows=200)" in FICUS(max_rows=200).fit(BITS, y).to_text()
    assert "max_rows" not in FICUS().fit(BITS, y).to_text()
    assert "patience=2" in MOfN(patience=2).fit_explained(BITS, y).to_text()
