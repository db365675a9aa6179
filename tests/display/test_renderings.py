"""Users' names appear as typed in every rendering, and pictures say what they should."""

import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from math_core import LatexToMathML

import mlref
from mlref.display import charts
from mlref.trees import C45, CART, ID3

NAMES = ["a<b", "R&D", "[red]", "x_1 $", "$x$ *y*", "a|b `c`", "\\N \\", "<b>&amp;", "1. é", '"q"']


class Shown(HTMLParser):
    """The text that a browser would show."""

    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)

    def handle_data(self, data):
        self.parts.append(data.strip())


def svg_text(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).replace("\xa0", " ").strip() for text in texts]


def problem(name):
    """The name as an attribute, a value and a class."""
    return {name: [name, "p"] * 4, "n": [1, 2, 3, 4, 5, 6, 7, 8]}, [name, "no"] * 4


@pytest.mark.parametrize("name", NAMES)
def test_names_in_a_working(name):
    working = mlref.explain(C45(), *problem(name))
    assert f"Where {name} = {name}" in working.to_text()
    markdown = working.to_markdown()
    for html in (working.to_html(), MarkdownIt("commonmark").enable("table").render(markdown)):
        shown = Shown(html).parts
        assert f"Where {name} = {name}" in shown  # a heading
        assert shown.count(name) >= 4  # a heading and table cells
        assert f"4 rows: {name} 4." in shown
    for formula in re.findall(r"\$(.*?)\$", markdown.partition("```")[0]):
        assert formula.startswith("= ")
        LatexToMathML().convert_with_local_state(formula, displaystyle=False)


@pytest.mark.parametrize("name", NAMES)
def test_names_in_pictures(name):
    X, y = problem(name)
    assert svg_text(C45().fit(X, y).plot().to_svg()).count(name) == 4  # node, branch, leaf, legend
    X = {name: [1, 2, 8, 9], "b": [1, 2, 3, 4]}
    y = [name, name, "_no", "_no"]
    assert f"threshold on {name}" in svg_text(
        charts.gain_curve(CART(pruning=None), X, y, name).to_svg()
    )
    shown = svg_text(charts.decision_regions(CART(pruning=None).fit(X, y), X, y).to_svg())
    assert shown.count(name) == 2 and "_no" in shown


def test_a_large_tree_is_folded_and_says_what_it_hides():
    data = mlref.datasets.load("diabetes")
    model = CART(pruning=None).fit(data.X, data.y)
    dot = model.to_dot(max_nodes=15)
    assert len(re.findall(r"^  n\d+ \[", dot, re.MULTILINE)) == 15
    hidden = sum(map(int, re.findall(r"… (\d+) leaves", dot)))
    assert hidden + dot.count("style=rounded") == model.n_leaves_


def test_a_node_with_thousands_of_branches_is_folded():
    model = ID3().fit({"id": [f"r{n}" for n in range(3000)]}, np.arange(3000) % 2)
    assert "2,991 more branches" in svg_text(model.plot(max_nodes=10).to_svg())


@pytest.mark.parametrize(
    ("option", "name", "start"),
    [
        ("--plot", "t.svg", b"<?xml"),
        ("--plot", "t.PNG", b"\x89PNG"),
        ("--plot", "t.pdf", b"%PDF"),
        ("--plot", "t.dot", b"digraph"),
        ("--handout", "w.md", b"# C4.5 on 14 rows"),
        ("--handout", "w.html", b"<!doctype html>"),
    ],
)
def test_the_command_writes_pictures_and_handouts(run, tmp_path, option, name, start):
    assert run("fit", "weather", option, name).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_wrong_ending_or_a_missing_library_is_told_before_the_work(run, monkeypatch):
    status, out, err = run("fit", "weather", "--plot", "t.jpg")
    assert (status, out) == (1, "") and ".svg, .png" in err
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    status, out, err = run("fit", "weather", "--plot", "t.svg")
    assert (status, out) == (1, "") and "pip install pygraphviz" in err


def test_a_notebook_shows_the_picture_or_else_the_text(monkeypatch):
    model = C45().fit(*problem("a<b"))
    assert "<svg" in model._repr_html_() and C45()._repr_html_() is None
    monkeypatch.setattr("mlref.display.trees.find_spec", lambda name: None)
    assert model.to_text() in Shown(model._repr_html_()).parts


def test_the_gain_curve_peaks_at_the_textbooks_cut():
    data = mlref.datasets.load("weather-numeric")
    line = charts.gain_curve(
        CART(criterion="entropy", pruning=None), data.X, data.y, "humidity"
    ).axes.lines[0]
    thresholds, gains = line.get_data()
    assert (thresholds[gains.argmax()], gains.max().round(4)) == (82.5, 0.1518)
    with pytest.raises(mlref.InputError, match="must be numeric"):
        charts.gain_curve(C45(), data.X, data.y, "outlook")


def test_decision_regions_are_the_right_way_up():
    X, y = [[0, 0], [1, 0], [0, 1], [1, 1]], ["low", "low", "top", "top"]
    axes = charts.decision_regions(CART(pruning=None).fit(X, y), X, y).axes
    image, (low, top) = axes.images[0].get_array(), axes.collections
    assert axes.images[0].origin == "lower"
    np.testing.assert_allclose(image[0, -1, :3], low.get_facecolor()[0, :3])
    np.testing.assert_allclose(image[-1, 0, :3], top.get_facecolor()[0, :3])


def test_the_error_curves_show_overfitting():
    train, test = (mlref.datasets.noisy_circles(600, 0.2, seed) for seed in (0, 1))
    chart = charts.error_by_size(CART(pruning=None), train.X, train.y, test.X, test.y)
    training, testing = (line.get_ydata() for line in chart.axes.lines)
    assert training[-1] == 0 and (np.diff(training) <= 0).all()
    assert 0.2 < min(testing) < testing[-1] - 0.03
