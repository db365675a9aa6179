"""Handouts, slides, blanks and the stepper. The weather figures are Witten and Frank's."""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mlref
from mlref.cli.catalogue import everything
from mlref.cli.models import make_model
from mlref.display import paper
from mlref.display.growth import illustrated
from mlref.display.lecture import lecture
from mlref.trees import C45, ID3
from mlref.working import Figures, Listing, Working

WEATHER = mlref.datasets.load("weather")
NAMES = [
    r"\input{x}", r"\end{frame}", "#panic()", "$x$ 5%", "a_b^^5c", "@ref <b>", "[x] *y*", "= 1",
    "a--b<<c", "// ~ `q`", "\"it's\" &", "1. Größe",
]  # fmt: skip
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


@pytest.fixture(scope="module")
def weather():
    day = [["sunny", "cool", "high", "true"]]
    return lecture(ID3(), WEATHER.X, WEATHER.y, new=day)


@pytest.fixture(scope="module")
def awkward():
    """Every name as an attribute, a value and a class, and tables too wide and long for a page."""
    X = {name: [name, "Пол"] * 4 for name in NAMES}
    working = lecture(ID3(), X, [NAMES[0], NAMES[2]] * 4)
    wide = Figures([f"column{c}" for c in range(24)], [["W" * 9] * 24] * 2)
    long = Figures(["n", "text"], [[f"row{r}", "word " * 9] for r in range(70)])
    steps = [wide, long, "W" * 300, Listing("\n".join([*NAMES, "W" * 200] * 5))]
    working.steps.append(Working("A long title " * 20, steps))
    return working


def pages(pdf):
    """The text of each page. Every word must be inside the margins."""
    boxes = subprocess.check_output(["pdftotext", "-bbox", pdf, "-"])
    for page in ElementTree.fromstring(boxes).findall(".//{*}page"):
        for word in page:
            assert float(word.get("xMax")) < float(page.get("width")) - 1, word.text
            assert float(word.get("yMax")) < float(page.get("height")), word.text
    text = subprocess.check_output(["pdftotext", "-raw", pdf, "-"], encoding="utf-8")
    return text.replace("\u200b", "").split("\f")[:-1]


def assert_nothing_is_lost(pdf):
    text = "".join("".join(pages(pdf)).split())
    for name in NAMES:
        assert text.count("".join(name.split())) >= 10
    assert all(f"column{c}" in text for c in range(24))
    assert all(f"row{r}word" in text for r in range(70))
    assert text.count("W") >= 300 + 5 * 200 + 2 * 24 * 9
    return text


@pytest.mark.parametrize(
    ("ending", "picture"),
    [("txt", "|   humidity"), ("md", "data:image/svg"), ("html", "<svg"), ("tex", "includegraph")],
)
def test_a_handout_is_complete(run, write, ending, picture):
    new = write("outlook,temperature,humidity,windy\nsunny,cool,high,true\n")
    assert (
        run("fit", "weather", "--cv", 0, "--predict", new, "--handout", f"h.{ending}").status == 0
    )
    text = Path(f"h.{ending}").read_text("utf-8")
    parts = ["The table", "overcast", "0.247", "The picture", "new row 1", "The prediction is no"]
    places = [text.index(part) for part in parts]
    assert places == sorted(places) and picture in text


def test_the_table_shows_missing_values_and_says_what_it_leaves_out():
    X = {f"a{c}": [None, *range(1, 70)] for c in range(32)}
    working = lecture(C45(), X, ["p", "q"] * 35, new=X, depth=1)
    table, *notes = working["The table"].steps
    assert table.rows[0] == ["1", *"?" * 30, "p"] and table.rows[-1] == ["60", *["59"] * 30, "q"]
    assert notes == ["10 more rows are not shown.", "2 more attributes are not shown."]
    assert working["Predictions"].steps[0] == "50 more new rows are not shown."


def test_each_decision_has_a_slide_with_the_tree_before_and_after(weather):
    frames = list(paper.frames(illustrated(weather)))
    titles = ["The table", "At the root", "outlook", "temperature", "humidity", "windy"]
    assert [frame.title for frame in frames[:7]] == [*titles, "The choice"]
    before, after = (frames[n].columns[0][0].picture.dot for n in (1, 6))
    assert "outlook" not in before and "outlook" in after and "humidity" not in after
    assert "Test outlook: it has the highest gain, 0.247." in frames[6].columns[1]


@pytest.mark.parametrize("name", everything())
def test_every_learner_has_slides_and_blanks(name, tmp_path):
    model = make_model(name, {})
    working = lecture(model, WEATHER.X, WEATHER.y, WEATHER.X[:1], depth=1)
    assert model.to_text() == make_model(name, {}).fit(WEATHER.X, WEATHER.y).to_text()
    titles = [frame.title for frame in paper.frames(working)]
    assert titles[0] == "The table" and len(set(titles)) > 2
    working.save(tmp_path / "b.txt", blanks=True)
    text = (tmp_path / "b.txt").read_text("utf-8")
    assert "______" in text and "The prediction is" not in text


def test_blanks_keep_the_questions_and_hide_the_answers(weather, tmp_path):
    weather.save(tmp_path / "b.md", blanks=True)
    text = (tmp_path / "b.md").read_text("utf-8")
    assert "| 14 | rainy | mild | high | true | no |" in text and text.count("gain = ") == 10
    assert not re.search(r"\d\.\d{3}|Test |humidity = high: no|image/svg", text)


def test_a_tex_file_overwrites_no_picture(weather, tmp_path):
    weather.save(tmp_path / "h.tex")
    [name] = re.findall(r"includegraphics\[.*?\]\{(.*?)\}", (tmp_path / "h.tex").read_text("utf-8"))
    assert (tmp_path / name).read_bytes().startswith(b"%PDF")
    (tmp_path / name).write_text("retouched")
    weather.save(tmp_path / "h.tex")
    assert (tmp_path / name).read_text() == "retouched"


@needs_poppler
def test_slides_from_the_command_line(run):
    assert run("fit", "weather", "--model", "id3", "--cv", 0, "--slides", "s.pdf").status == 0
    slides = pages("s.pdf")
    assert "ID3 on 14 rows" in slides[0] and "Test outlook" in slides[7]


@needs_poppler
@pytest.mark.parametrize("slides", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_nothing_is_lost_from_a_pdf(awkward, tmp_path, slides):
    awkward.save(tmp_path / "a.pdf", slides)
    assert "Пол" in assert_nothing_is_lost(tmp_path / "a.pdf")


def compiled(engine, file):
    needed = ["beamer.cls", "pgf.sty", "lmodern.sty", "luaotfload.sty", "pzdr.tfm"]
    if not shutil.which(engine) or subprocess.run(["kpsewhich", *needed]).returncode:
        pytest.skip(f"needs {engine}, with {', '.join(needed)}")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", file.name]
    done = subprocess.run(command, cwd=file.parent, capture_output=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout[-2000:]
    return file.with_suffix(".pdf")


@pytest.mark.slow
@needs_poppler
@pytest.mark.parametrize("slides", [False, True])
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex", "xelatex"])
def test_nothing_is_lost_in_latex(awkward, tmp_path, engine, slides):
    awkward.save(tmp_path / "a.tex", slides)
    assert "[U+041F]" in assert_nothing_is_lost(compiled(engine, tmp_path / "a.tex"))


@pytest.mark.slow
@needs_poppler
def test_every_learner_is_typeset(tmp_path):
    numeric = mlref.datasets.load("weather-numeric")
    models = [make_model(name, {}) for name in everything() if name != "id3"]
    parts = [lecture(model, numeric.X, numeric.y, numeric.X[:1], depth=1) for model in models]
    Working("All", parts).save(tmp_path / "a.tex", slides=True)
    Working("All", parts).save(tmp_path / "b.pdf")
    for pdf in (compiled("pdflatex", tmp_path / "a.tex"), tmp_path / "b.pdf"):
        text = "".join(pages(pdf))
        assert text.count("The table") >= len(models) and "[U+" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--slides s.md", ".pdf, .tex"),
        ("--blanks", "needs --handout"),
        ("--interactive d.pdf", ".html"),
        ("--interactive d.html --model knn", "id3, c45, cart or ctc"),
        ("--interactive d.html --prepare impute", "without --cost or --prepare"),
        ("--handout h.pdf", "pip install typst"),
        ("--handout h.tex --slides h.tex", "already in use"),
    ],
)
def test_refusals_come_before_the_work(run, monkeypatch, options, message):
    monkeypatch.setitem(sys.modules, "typst", None)
    status, out, err = run("fit", "weather", *options.split())
    assert (status, out) == (1, "") and message in err


def test_a_comparison_does_not_begin_if_its_pdf_cannot_be_made(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    models = ["--model", "c45", "--model", "id3"]
    status, out, err = run("compare", "weather", *models, "--output", "results.pdf")
    assert (status, out) == (1, "") and "pip install typst" in err


def test_a_handout_does_not_need_pictures(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert run("fit", "weather", "--cv", 0, "--handout", "h.md", "--slides", "s.tex").status == 0
    assert "pip install pygraphviz" in Path("h.md").read_text("utf-8")


def drawn_nodes(page):
    frames = Path(page).read_text("utf-8").split('<div class="frame">')[1:]
    return [frame.count('class="node"') for frame in frames]


@pytest.mark.parametrize("model", ["c45", "cart", "ctc", "c45:pruning=reduced-error"])
def test_the_stepper_ends_with_the_pruned_tree(run, model):
    options = ["--cv", "0", "--explain-depth", "9", "--interactive", "d.html", "--plot", "t.svg"]
    assert run("fit", "labor", "--model", model, *options).status == 0
    *growing, pruned = drawn_nodes("d.html")
    assert growing == sorted(growing) and growing[-1] >= len(growing) > pruned
    assert pruned == Path("t.svg").read_text("utf-8").count('class="node"')


def test_the_stepper_has_a_limit(run):
    options = ["--cv", "0", "--explain-depth", "20", "--interactive", "d.html"]
    status, _, err = run("fit", "soybean", *options)
    assert status == 1 and "limit is 60" in err and not Path("d.html").exists()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_stepper_follows_the_arrow_keys_offline(run):
    from playwright.sync_api import expect, sync_playwright

    name = "</script><b>$x$"
    with Path("mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[name, "y"], *[["a", "p"], ["b", "q"]] * 4])
    run("fit", "mine.csv", "--cv", 0, "--interactive", "d.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = browser.new_page(offline=True), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(Path("d.html").resolve().as_uri())
        words = page.locator(".frame .mlref-working:visible")
        expect(words).to_contain_text(f"Test {name}")
        expect(page.locator(".lecture > .mlref-working tr:visible")).to_have_count(9)
        for _ in range(5):
            page.keyboard.press("ArrowRight")
        expect(words).to_contain_text("Pruning")
        page.keyboard.press("ArrowLeft")
        expect(page.get_by_text("Step 3 of 4")).to_be_visible()
        assert asked == [page.url]
