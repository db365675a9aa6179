"""Problems for pen and paper. Answers are worked out again from what the sheet shows."""

import ast
import math
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from mlref import datasets
from mlref.course.exams.papers import Exam
from mlref.course.exams.problems import Shape, kinds, make_problem
from mlref.course.exams.sheets import read_roster
from mlref.course.exercise import files_in
from mlref.data import read
from mlref.working import Figures, Illustration

STUDENTS = [f"s{number:03}" for number in range(1, 41)]


def answers(problem):
    return [checkpoint.answer for checkpoint in problem.checkpoints]


def steps(problem, kind):
    return [step for step in problem.question.steps if isinstance(step, kind)]


def figures(problem):
    return str([steps(problem, (str, Figures)), [s.caption for s in steps(problem, Illustration)]])


def drawn_and_sampled(kind, table, n=4):
    """Drawn problems, and those on samples of a bundled table that have no tie."""
    papers = Exam("spring", [kind], datasets.load(table), vary=True).papers(STUDENTS[:n])
    sampled = [problem for (problem,) in papers.values() if not problem.warnings]
    assert sampled
    return [make_problem(kind, "spring", student) for student in STUDENTS[:n]] + sampled


@pytest.mark.parametrize("kind", kinds())
def test_each_student_and_each_key_has_a_problem_of_its_own_and_worth_the_same(kind):
    problems = [make_problem(kind, key, student) for key in "ab" for student in STUDENTS[:3]]
    assert len(set(map(figures, problems))) == 6
    assert figures(make_problem(kind, "a", " S001")) == figures(problems[0])
    assert len({tuple(c.marks for c in problem.checkpoints) for problem in problems}) == 1
    for c in (c for problem in problems for c in problem.checkpoints):
        assert c.agree(c.read(c.written(c.answer)), c.answer)


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("error-based", "a(1: b(1: c(1: [1 : 0], 2: [2 : 0]), 2: d(1: [0 : 4], 2: [3 : 0])), 2:"),
        ("grow-tree", "['14', 'sand', 'sun', 'daily', 'large', 'yes']"),
        ("minimum-error", "c(1: [2 : 3], 2: [0 : 2], 3: d(1: [7 : 0], 2: [4 : 1]))"),
        ("network-query", "P(Fever = yes | Cough = no)"),
        ("rank-learners", "['6', '88', '80', '83', '86']"),
    ],
)
def test_a_sheet_that_is_already_printed_keeps_its_figures(kind, shown):
    assert shown in figures(make_problem(kind, "spring", "s001"))


def test_a_printed_tree_may_keep_a_test_below_one_that_is_pruned():
    tree = "a(1: b(1: [0 : 5], 2: c(1: [2 : 0], 2: [0 : 1]), 3: d(1: [0 : 3], 2: [0 : 3])), 2:"
    assert tree in figures(make_problem("error-based", "spring", "s003"))


@pytest.mark.slow
def test_another_process_makes_the_same_sheets(run, tmp_path):
    arguments = ["course", "problems", "--key", "spring", "--student", "s001"]
    run(*arguments)
    command = [sys.executable, "-m", "mlref", *arguments, "--output", "again"]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "1"}, check=True)
    assert files_in(tmp_path / "again") == files_in(tmp_path / "problems")


def bits(rows):
    return stats.entropy(list(Counter(row[-1] for row in rows).values()), base=2)


def gains(head, rows):
    return [
        bits(rows)
        - sum(n / len(rows) * bits([r for r in rows if r[j] == value]) for value, n in sizes)
        for j in range(1, len(head) - 1)
        for sizes in [Counter(row[j] for row in rows).items()]
    ]


def id3(table, rows, leads):
    """The tree. The lead of each test over the next best is added to `leads`."""
    leaf = Shape(Counter(row[-1] for row in rows).most_common(1)[0][0], {})
    *_, second, best = sorted(scores := gains(table.head, rows))
    if best < 1e-9:
        return leaf
    leads.append(best - second)
    j = scores.index(best) + 1
    parts = {row[j]: [r for r in rows if r[j] == row[j]] for row in table.rows}
    return Shape(table.head[j], {v: id3(table, p, leads) if p else leaf for v, p in parts.items()})


def test_grow_tree():
    for problem in drawn_and_sampled("grow-tree", "weather"):
        (table,), leads = steps(problem, Figures), []
        tree = id3(table, table.rows, leads)
        *numbers, root, whole = answers(problem)
        assert numbers == pytest.approx([bits(table.rows), *gains(table.head, table.rows)])
        assert (root, whole) == (tree.name, tree)
        if table.head[-1] == "flowers":
            assert min(leads) > 0.049 and len(leads) in (2, 3)


def test_quinlans_table_gives_his_gains_and_his_tree(run):
    assert run("course", "problems", "--data", "weather", "--kind", "grow-tree").status == 0
    assert Path("problems/key.csv").read_text("utf-8").splitlines()[1] == (
        'A,0.940,0.247,0.029,0.152,0.048,outlook,"outlook(sunny: humidity(high: no, normal: yes), '
        'overcast: yes, rainy: windy(true: no, false: yes))"'
    )


def minimum_error(counts, children):
    static = (sum(counts) - max(counts) + len(counts) - 1) / (sum(counts) + len(counts))
    return static, sum(sum(n) / sum(counts) * cost for n, cost in children), 0


def error_based(problem):
    (table,) = steps(problem, Figures)
    charges = {int(n): line for n, *line in table.rows}

    def costs(counts, children):
        leaf = float(charges[sum(counts)][sum(counts) - max(counts)])
        return leaf, sum(cost for _, cost in children), 0.1

    return costs


@pytest.mark.parametrize("kind", ["minimum-error", "error-based"])
def test_pruning(kind):
    def prune(node, path):
        """The node's counts, its cost and what is left of it."""
        test, branches = (None, {}) if isinstance(node, list) else node
        below = {v: prune(child, [*path, f"{test} = {v}"]) for v, child in branches.items()}
        counts = np.sum([n for n, _, _ in below.values()] or [node], axis=0).tolist()
        leaf, subtree, slack = costs(counts, [(n, cost) for n, cost, _ in below.values()])
        found[f"where {' and '.join(path)}" if path else "at the root"] = [leaf, subtree]
        if not below or leaf <= subtree + slack:
            return counts, leaf, Shape(classes[np.argmax(counts)], {})
        return counts, subtree, Shape(test, {v: left for v, (_, _, left) in below.items()})

    def without_empty(shape, node):
        if not shape.branches:
            return shape
        return Shape(
            shape.name, {v: without_empty(shape.branches[v], n) for v, n in node[1].items()}
        )

    for problem in drawn_and_sampled(kind, "weather"):
        text = steps(problem, Illustration)[0].caption.partition(": ")[2].replace(" : ", ", ")
        text = re.sub(r"(\w+)\(", r"('\1', {", re.sub(r"(\w+):", r"'\1':", text).replace(")", "})"))
        classes = re.search(r"as (\w+) : (\w+)\.", figures(problem)).groups()
        costs = minimum_error if kind == "minimum-error" else error_based(problem)
        found, tree = {}, ast.literal_eval(text)
        *_, left = prune(tree, [])
        lower = re.search("where .*", problem.checkpoints[0].label)[0]
        assert answers(problem)[:4] == pytest.approx(found[lower] + found["at the root"], abs=0.004)
        assert without_empty(answers(problem)[4], tree) == left


def test_naive_bayes():
    def products(table, extra):
        *rows, query = table.rows
        counts = Counter(row[-1] for row in rows)
        found = {c: (n + extra) / (len(rows) + extra * len(counts)) for c, n in counts.items()}
        for c, j in product(counts, range(1, len(query) - 1)):
            if query[j] != "?":
                alike = sum((row[j], row[-1]) == (query[j], c) for row in rows)
                found[c] *= (alike + extra) / (counts[c] + extra * len({row[j] for row in rows}))
        return found

    for problem in drawn_and_sampled("naive-bayes", "contact-lenses"):
        plain, smooth = (products(steps(problem, Figures)[0], extra) for extra in (0, 1))
        c = re.fullmatch("product for (.*), plain", problem.checkpoints[0].label)[1]
        numbers = [x for p in (plain, smooth) for x in (p[c], p[c] / sum(p.values()))]
        assert answers(problem) == pytest.approx([*numbers, max(smooth, key=smooth.get)])


def test_a_zero_count_decides_only_some_naive_bayes_problems():
    plain = [
        answers(make_problem("naive-bayes", "spring", student))[1] for student in STUDENTS[:20]
    ]
    assert 1 <= sum(p in (0, 1) for p in plain) <= 10


def test_network_query():
    def factor(table, world):
        configuration = [world.get(parent, "") for parent in table.head[:-1]]
        p = next(float(row[-1]) for row in table.rows if row[:-1] == configuration)
        return p if world[table.head[-1][2:].split()[0]] == "yes" else 1 - p

    for student in STUDENTS[:10]:
        problem = make_problem("network-query", "spring", student)
        target, seen, state = re.search(
            r"P\((\w+) = yes \| (\w+) = (\w+)", figures(problem)
        ).groups()
        tables = steps(problem, Figures)
        joint = {"yes": 0, "no": 0}
        for states in product(joint, repeat=4):
            world = {t.head[-1][2:].split()[0]: s for t, s in zip(tables, states, strict=True)}
            joint[world[target]] += (world[seen] == state) * math.prod(
                factor(table, world) for table in tables
            )
        yes, no = joint.values()
        assert answers(problem) == pytest.approx([yes, no, yes + no, yes / (yes + no)])


def test_rank_learners(write):
    scores = write("name,J48,NB,1R\niris,.95,.96,.9\nwine,.9,.97,.8\nzoo,.92,.92,.4\nsoy,.9,.8,.3")
    ((own,),) = Exam("", ["rank-learners"], read(scores, "name")).papers(["A"]).values()
    for problem in [own, *(make_problem("rank-learners", "spring", s) for s in STUDENTS[:4])]:
        rows = [[float(x) for x in row[1:]] for row in steps(problem, Figures)[0].rows]
        n, k = len(rows), len(rows[0])
        ranks = [[sum(y > x for y in r) + (r.count(x) + 1) / 2 for x in r] for r in rows]
        means = np.mean(ranks, axis=0)
        chi2 = 12 * n / (k * (k + 1)) * ((means - (k + 1) / 2) ** 2).sum()
        q, critical = {3: (2.343, 5.991), 4: (2.569, 7.815)}[k]  # Demšar (2006); any table of χ²
        difference = q * math.sqrt(k * (k + 1) / (6 * n))
        pairs = sum(abs(a - b) > difference for a, b in combinations(means, 2))
        expected = [*means, chi2, "yes" if chi2 > critical else "no", difference, pairs]
        assert answers(problem) == pytest.approx(expected, abs=0.001)


TIED = "a,b,c,class\nx,p,1,yes\nx,p,2,yes\ny,q,3,no\ny,q,4,no\n"


def test_she_is_told_of_a_tie_and_of_a_column_that_is_not_used(run, write):
    out = run("course", "problems", "--data", write(TIED), "--kind", "grow-tree").out
    assert "the gains of a and b tie" in out and "does not use 'c'" in out
    assert "<b>1*</b>" in Path("problems/key.html").read_text("utf-8")


def test_by_default_a_table_gets_the_kinds_that_suit_it(run):
    assert "rank-learners is left out" in run("course", "problems", "--data", "weather").out
    sheet = Path("problems/sheets/A.html").read_text("utf-8")
    assert "Grow this tree" in sheet and "Ask this network" not in sheet


def test_a_varied_table_has_only_her_rows_and_differs_between_students():
    weather = datasets.load("weather")
    hers = {(*row, label) for row, label in zip(weather.X, weather.y, strict=True)}
    papers = Exam("spring", ["grow-tree"], weather, vary=True).papers(STUDENTS[:10])
    samples = [{tuple(row[1:]) for row in steps(p, Figures)[0].rows} for (p,) in papers.values()]
    assert all(len(sample) == 12 and sample < hers for sample in samples)
    assert len(set(map(frozenset, samples))) >= 7
    assert not any(problem.warnings for (problem,) in papers.values())


def test_sheets_hold_no_answer_keep_names_as_text_and_need_no_network(run, write):
    table = write(TIED.replace("a,b", "<script>,=b").replace("yes", "@yes"))
    options = ["--data", table, "--kind", "grow-tree", "--student", "s001"]
    assert (
        run("course", "problems", "--key", "spring", *options, "--student", "../<script>")[0] == 0
    )
    files = {name: text.decode() for name, text in files_in(Path("problems")).items()}
    names = [".html", "/s001.html", "/_.__script_.html"]
    pages = {what + name for what in ("sheets", "solutions") for name in names} | {"key.html"}
    assert set(files) == pages | {"key.csv", "answers.csv", "scheme.json"}
    for name in pages:
        assert ("1.000" in files[name]) != name.startswith("sheets")
        assert not any(bad in files[name] for bad in ("<script", "http", "spring"))
    assert "Problems for ../&lt;script&gt;" in files["sheets.html"]


def test_without_graphviz_words_stand_in_for_a_picture(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    out = run("course", "problems", "--key", "k", "--versions", 1, "--kind", "network-query").out
    sheet = Path("problems/sheets.html").read_text("utf-8")
    assert "pip install pygraphviz" in " ".join(out.split())
    assert "has the arcs" in sheet and "<img" not in sheet


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (TIED + "x,p,5,\n", [], "needs a class"),
        (TIED + "x,?,5,no\n", [], "there are some in 'b'"),
        (TIED.replace("no", "yes"), [], "only one class"),
        (TIED + "x,q,1,no\n" * 30, [], "--rows 14"),
        (TIED, ["--rows", 5], "at most 4"),
        (TIED, ["--ignore", "a"], "2 or more nominal attributes"),
        (TIED, ["--versions", 2], "key is empty"),
        (TIED, ["--versions", 27], "at most 26"),
        (TIED, ["--kind", "minimum-error"], "two or more tests"),
        (TIED, ["--kind", "rank-learners"], "--target"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_table_that_will_not_do_gets_a_remedy(run, write, text, options, words):
    result = run("course", "problems", "--data", write(text), "--kind", "grow-tree", *options)
    assert result.status == 1 and words in result.err
    assert not Path("problems").exists()


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("007\n008\n", None),
        ("\ufeffID\r\n007\r\n\r\n 008 \r\n", None),
        ('Name;Student ID\n"a, b";007\nc;008\n;\n', None),
        ("007,group a\n008,group b", None),
        (",id\n0,007\n1,008", None),
        ("Students\nname,id\na,007\nb,008", None),
        ("007,Student\n008,Student", None),
        ("Class list,,\n,,\nname,student id,group\na,007,1\nb,008,", None),
        ("Spring, 2024\nname;id;group\na;007;1\nb;008;2", None),
        ("sep=;\nname;Matrikel\na;007\nb;008", "matrikel"),
        ("group\tMatrikel\na\t007\nb\t008", "matrikel"),
    ],
)
def test_rosters_as_people_save_them(write, text, column):
    assert read_roster(write(text), column) == ["007", "008"]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", [], "is empty"),
        ("id,mark\ns001,2\ns002,3\nTotal,5\n", [], "line 4: 'Total' does not look like"),
        ("Spring class\n\nid\ns001\ns002\n", [], "line 1: 'Spring class' does not look like"),
        ("s001\n# left in May\ns002\n", [], "line 2: '# left in May' does not look like"),
        ("id\n", [], "Name from 1 to 5,000 students"),
        ("\n".join(map(str, range(5001))), [], "not 5,001"),
        ("s001\nS001", [], "List each student once"),
        ("name,id\na,\n", [], "line 2 has no identifier"),
        ('"s001\ns002', [], "quotation marks"),
        ("é", [], "--encoding"),
        ("id\ns001", ["--column", "number"], "Choose from 'id'"),
        ("s001", ["--kind", "grow-tre"], "Did you mean 'grow-tree'?"),
        ("s001", ["--key", " "], "key is empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_slip_gets_a_remedy_and_writes_nothing(run, write, text, options, words):
    roster = write(text, encoding="cp1252")
    key = [] if "--key" in options else ["--key", "k"]
    status, _, err = run("course", "problems", *key, "--roster", roster, *options)
    assert status == 1
    assert words in err
    assert not Path("problems").exists()
