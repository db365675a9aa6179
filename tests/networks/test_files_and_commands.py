import contextlib
import json
import tracemalloc
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlref import InputError
from mlref.networks import Network, Node, load, read_bif, to_bif, write_bif

SMALL = """network small { }
variable a { type discrete [ 2 ] { 0, 1 }; }
variable b { type discrete [ 2 ] { x, y }; }
probability ( a ) { table 0.2, 0.8; }
probability ( b | a ) {
  (1) 0.4, 0.6;
  (0) 0.9, 0.1;
}
"""


def test_rows_are_read_by_label_and_digits_are_states(write):
    network = read_bif(write(SMALL, "small.bif"))
    assert network.query("b", {"a": 1})["x"] == pytest.approx(0.4)
    assert network.log_probability({"a": [None], "b": ["x"]}) == pytest.approx([-0.693147])


@settings(max_examples=60)
@given(
    st.lists(
        st.text(max_size=6) | st.sampled_from(["table", "//", "/*"]),
        min_size=2,
        max_size=3,
        unique=True,
    )
)
def test_any_names_and_numbers_survive_a_file(tmp_path, names):
    row = [1 / len(names)] * len(names)
    network = Network(
        [Node(names[0], names, row), Node(names[1], names, [row] * len(row), names[:1])]
    )
    write_bif(network, tmp_path / "any.bif")
    again = read_bif(tmp_path / "any.bif")
    assert (again.names, again[names[1]].states) == (tuple(names[:2]), tuple(names))
    assert to_bif(again) == to_bif(network)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.4, 0.6", "0.4, 0.5", "line 5: The probabilities of 'b' given a = 1 sum to 0.9"),
        ("0.4, 0.6", "0,4 0,6", "line 6: 'b' has 4 numbers"),
        ("0.4, 0.6", "0.4, much", "line 6: The CPT of 'b' must hold numbers"),
        ("(1)", "(2)", "line 6: 'a' has no state '2'"),
        ("(1)", "(0)", "line 7: A row of 'b' is given twice"),
        ("(1) 0.4, 0.6;", "", r"line 5: The CPT of 'b' has no row for \('1'\)"),
        ("b | a", "b | c", "line 5: There is no declared variable 'c'"),
        ("{ x, y }", "{ x, y, z }", "line 3: 'b' declares 2 states but lists 3"),
        ("probability ( a ) { table 0.2, 0.8; }", "", "line 2: 'a' has no probability block"),
        ("( a ) { table", "( a | b ) { default", "form a cycle"),
        ("variable b", "/* variable b", r"line 3: The /\* is never closed"),
        (SMALL, "", "No variable is declared"),
    ],
)
def test_a_fault_is_named_with_its_line(write, old, new, message):
    with pytest.raises(InputError, match=f"bad.bif.*{message}"):
        read_bif(write(SMALL.replace(old, new), "bad.bif"))


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        (lambda k: range(k), "The CPT of 'v24' would have"),
        (lambda k: range(max(k - 20, 0), k), "The CPTs up to 'v35' would have"),
        (lambda k: [(k + j) % 40 for j in range(1, 18)], "form a cycle"),
    ],
)
def test_a_dense_file_of_default_rows_is_refused_before_it_takes_memory(write, parents, message):
    text = "".join(
        f"variable v{k} {{ type discrete [ 2 ] {{ a, b }}; }}\n"
        f"probability ( v{k} {' '.join(f'v{j}' for j in parents(k))} ) {{ default 0.5, 0.5; }}\n"
        for k in range(40)
    )
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read_bif(write(text, "dense.bif"))
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def test_a_file_cut_short_is_never_read(write):
    read = []
    for end in range(SMALL.index("probability"), len(SMALL) - 1):
        with contextlib.suppress(InputError):
            read.append(read_bif(write(SMALL[:end], "cut.bif")))
    assert read == []


def test_names_stay_text_in_a_picture():
    pytest.importorskip("pygraphviz")
    name = '<b>"R&D"</b> \\N]'
    svg = Network([Node(name, ["<5", "x"], [0.25, 0.75])]).picture(tables=True).to_svg()
    assert {name, "<5", "0.25"} <= {text.strip() for text in ElementTree.fromstring(svg).itertext()}


def test_sample_learn_query_and_draw(run, tmp_path):
    assert (
        run("network", "sample", "heart-disease", "--rows", 20_000, "--output", "h.csv").status == 0
    )
    known = [
        "--root",
        "Diet",
        "--cause",
        "Exercise,HeartDisease",
        "--before",
        "HeartDisease,BloodPressure",
    ]
    learned = run("network", "learn", "h.csv", *known, "--tabu", 10, "--save", "h.bif", "--json")
    assert set(map(tuple, json.loads(learned.out)["arcs"])) == set(load("heart-disease").arcs)
    asked = run(
        "network", "query", "h.bif", "HeartDisease", "--given", "BloodPressure=high", "--json"
    )
    answer = json.loads(asked.out)
    assert answer["probabilities"][answer["states"].index(["yes"])] == pytest.approx(
        0.8033, abs=0.01
    )
    assert run("network", "draw", "h.bif", "h.dot").status == 0
    assert (tmp_path / "h.dot").read_text().count("->") == 6


@pytest.mark.parametrize(
    "method", ["hill-climb", "k2", "ges", "rpdag", "pc", "structural-em", "order-mcmc"]
)
def test_every_method_shows_its_working(run, method):
    order = ["--order", "x1,x2,x3"] * (method == "k2")
    result = run("network", "learn", "cooper-herskovits", "--method", method, "--explain", *order)
    working, answer = result.out.split("Learned from 10 rows")
    assert "x2" in working
    assert "x3" in answer


def test_the_command_sets_pcs_degrees_of_freedom(run, write):
    path = write("a,b,c\n" + "x,x,x\ny,y,y\n" * 20)  # given c, neither a nor b varies

    def df(*flags):
        out = run("network", "learn", path, "--method", "pc", "--explain", *flags).out
        return next(line for line in out.splitlines() if "| " in line).split()[-3]

    assert (df(), df("--adjust"), df("--no-adjust")) == ("0", "0", "2")


def test_the_command_states_what_a_method_left_undone(run):
    learn = "network", "learn", "cooper-herskovits", "--json", "--method"
    answer = json.loads(run(*learn, "order-mcmc", "--candidates", 1).out)
    assert len(answer["arcs"]) == len(answer["unconsidered"]) == 3
    assert "chains agree" in answer["notes"][0] and "only 1 candidate" in answer["notes"][1]
    answer = json.loads(run(*learn, "pc", "--alpha", 1, "--max-given", 0).out)
    assert "a set of more than 0" in answer["notes"][0]


def test_the_most_probable_explanation_and_its_working(run):
    out = run("network", "query", "asia", "--given", "dysp=yes", "--explain").out
    assert "Maximise over smoke" in out
    assert "likeliest state" in out


def test_a_sample_is_safe_in_a_spreadsheet(run, tmp_path):
    write_bif(Network([Node("a", ["=1+1"], [1])]), tmp_path / "a.bif")
    assert run("network", "sample", "a.bif", "--rows", 1).out == "a\n'=1+1\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("query asai lung", "Did you mean 'asia'"),
        ("query asia lung --given xray", "NAME=STATE"),
        ("query asia lung --given xray=yes --given xray=no", "two different states"),
        ("query asia lung --given tub=yes --given either=no", "probability zero"),
        ("learn weather --method pc --tabu 3", "pc does not take '--tabu'"),
        ("learn weather --cause play", "two variables"),
        ("learn weather --method k2", "needs an order"),
        ("learn weather --save out.csv", "must end in"),
        ("learn vote --save out.bif", "structural-em"),
        ("draw asia out.txt", "must end in"),
        ("sample asia --seed -1 --output out.csv", "from 0 up"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(run, tmp_path, command, message):
    result = run("network", *command.split())
    assert (result.status, result.out, list(tmp_path.iterdir())) == (1, "", [])
    assert message in result.err


def test_learning_says_what_the_reader_skipped(run, write):
    file = write("A survey\n\na,b\n" + "x,u\ny,v\n" * 9)
    assert "Skipped" in run("network", "learn", file).out
    assert "prior must be" in run("network", "learn", file, "--prior=-1").err
