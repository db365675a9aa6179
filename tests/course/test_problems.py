"""Problems for pen and paper."""

import math
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from mlref.course.exercise import files_in
from mlref.course.problems import kinds, make_problem
from mlref.course.sheets import read_roster

STUDENTS = [f"s{number:03}" for number in range(1, 41)]


@pytest.mark.parametrize("kind", kinds())
def test_each_student_and_each_key_has_a_problem_of_its_own(kind):
    problems = [make_problem(kind, key, student) for key in "ab" for student in STUDENTS[:10]]
    assert len({problem.question.to_text() for problem in problems}) == 20
    assert repr(make_problem(kind, "a", " S001")) == repr(problems[0])


def test_another_process_makes_the_same_sheets(run, tmp_path):
    arguments = ["course", "problems", "--key", "spring", "--student", "s001"]
    run(*arguments)
    command = [sys.executable, "-m", "mlref", *arguments, "--output", "again"]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "1"}, check=True)
    assert files_in(tmp_path / "again") == files_in(tmp_path / "problems")


def bits(rows):
    counts = Counter(row[-1] for row in rows).values()
    return -sum(n / len(rows) * math.log2(n / len(rows)) for n in counts)


def by_hand(head, rows, depth=0):
    """The lines of the tree, and the lead of each test over the next best."""
    splits = []
    for column in range(1, len(head) - 1):
        parts = {v: [r for r in rows if r[column] == v] for v in {r[column] for r in rows}}
        splits.append((sum(len(p) / len(rows) * bits(p) for p in parts.values()), column, parts))
    (left, column, parts), (next_best, *_), *_ = sorted(splits)
    lines, leads = [], [next_best - left]
    for value, part in parts.items():
        line = f"{'|   ' * depth}{head[column]} = {value}"
        if bits(part) == 0:
            lines.append(f"{line}: {part[0][-1]} ({len(part)}.0)")
        else:
            below, more = by_hand(head, part, depth + 1)
            lines, leads = [*lines, line, *below], leads + more
    return lines, leads


def test_the_printed_table_grows_the_solutions_tree_with_no_near_tie():
    for student in STUDENTS:
        question, solution = make_problem("grow-tree", "spring", student)
        table = question.steps[-1]
        lines, leads = by_hand(table.head, table.rows)
        assert len(table.rows) == 14
        assert sorted(lines) == sorted(solution["The tree"].steps[0].text.splitlines())
        assert min(leads) > 0.049
        assert len(leads) in (2, 3)


def test_sheets_hold_no_answer_keep_names_as_text_and_need_no_network(run):
    students = ["--student", "s001", "--student", "../<script>"]
    assert (
        run("course", "problems", "--key", "spring", "--kind", "grow-tree", *students).status == 0
    )
    files = {name: text.decode() for name, text in files_in(Path("problems")).items()}
    names = [".html", "/s001.html", "/_.__script_.html"]
    assert set(files) == {what + name for what in ("sheets", "solutions") for name in names}
    for name, text in files.items():
        assert ("The tree" in text) == name.startswith("solutions")
        assert not any(bad in text for bad in ("<script", "http", "spring", 'class="part">'))
    assert "Problems for ../&lt;script&gt;" in files["sheets.html"]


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
