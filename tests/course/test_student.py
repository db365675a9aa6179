"""Handing out the exercises, and working through them."""

import subprocess
import sys
from pathlib import Path

import pytest

from mlref.course.exercise import BUNDLED, files_in
from tests.course.answers import ENTROPY, EXERCISES, GAIN, mistaken, solution


def run_pytest(*arguments, **options):
    command = [sys.executable, "-m", "pytest", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=100, **options)


@pytest.fixture
def course(run, tmp_path, monkeypatch):
    assert run("course", "start", "mine", "--only", "1-2").status == 0
    monkeypatch.chdir("mine")
    return tmp_path / "mine"


def test_the_handout_has_every_exercise_and_no_solution(run):
    assert run("course", "start", "mine").status == 0
    files = files_in(Path("mine"))
    assert {name.split("/")[0] for name in files if "/" in name} == {e.name for e in EXERCISES}
    assert not any(b"MISTAKES" in content for content in files.values())


def test_starting_again_adds_what_is_missing_and_overwrites_nothing(run, course):
    for name in ("01_entropy/entropy.py", "01_entropy/test_entropy.py", "pytest.ini"):
        (course / name).write_text("# mine")
    (course / "02_gain/gain.py").unlink()
    before = files_in(course)
    assert "Added 4 files" in run("course", "start", ".", "--only", "1-3").out
    assert before.items() < files_in(course).items()
    assert "Nothing was changed" in run("course", "start", ".", "--only", "1-3").out


def test_refreshing_replaces_old_tests_and_keeps_every_answer(run, course):
    answer, test = course / "01_entropy/entropy.py", course / "01_entropy/test_entropy.py"
    answer.write_text(solution(ENTROPY))
    test.write_text("from mlref.no_longer_here import anything")
    before = files_in(course)
    assert "mlref course start . --refresh" in run_pytest("01_entropy").stdout
    assert "--refresh" in run("course", "start", ".", "--only", "1").out
    assert files_in(course) == before

    assert "Replaced '01_entropy/test_entropy.py'" in run("course", "start", ".", "--refresh").out
    name = "01_entropy/test_entropy.py"
    changes = {name: (BUNDLED / name).read_bytes(), f"{name}.old": before[name]}
    assert files_in(course) == before | changes
    assert run_pytest("01_entropy").returncode == 0
    assert "up to date" in run("course", "start", ".", "--refresh").out

    test.write_text("# changed again")
    run("course", "start", ".", "--refresh")
    assert files_in(course) == before | changes | {f"{name}.old2": b"# changed again"}


def test_pytest_in_a_clone_ends_with_the_score_table():
    result = run_pytest("exercises/01_entropy", cwd=BUNDLED.parent)
    assert result.returncode == 1
    assert result.stdout.count("not started") == 5
    assert result.stdout.splitlines()[-1].split() == ["Total", "0/10", "0%"]


def test_a_mistake_in_one_exercise_does_not_fail_the_next(course):
    (course / "01_entropy/entropy.py").write_text(mistaken(ENTROPY, "in_nats"))
    (course / "02_gain/gain.py").write_text(solution(GAIN))
    out = run_pytest(cwd=course).stdout
    assert "is in nats; use log2" in out
    assert "Error" not in out
    assert out.split()[-6:] == ["02_gain", "10/10", "done", "Total", "12/20", "60%"]


def test_a_test_file_that_does_not_load_is_shown(course):
    (course / "01_entropy/test_entropy.py").write_text("import nothing_of_the_kind")
    assert "nothing_of_the_kind" in run_pytest("01_entropy", cwd=course).stdout


def test_leaving_the_debugger_ends_the_run(course):
    (course / "01_entropy/entropy.py").write_text("def shares(counts):\n    breakpoint()\n    pass")
    assert run_pytest("01_entropy", cwd=course, input="q\n").stdout.count("(Pdb)") == 1


def test_other_runs_of_pytest_do_not_load_mlref(tmp_path):
    test = "import sys\ndef test_it():\n    assert 'mlref' not in sys.modules\n"
    (tmp_path / "test_other.py").write_text(test)
    assert "1 passed" in run_pytest(cwd=tmp_path).stdout


def test_status_shows_progress_and_what_is_next(run, course):
    (course / "01_entropy/entropy.py").write_text(solution(ENTROPY))
    assert run("course", "status").out.splitlines() == [
        "01_entropy  10/10  done",
        "02_gain      0/10  not started",
        "Total       10/20  50%",
        "",
        "Next: Information gain",
        "  edit 02_gain/gain.py",
        "  pytest 02_gain",
    ]
    (course / "02_gain/gain.py").write_text(solution(GAIN))
    assert "Every exercise is done." in run("course", "status").out
    assert "Every test passes" in run("course", "hint").out


def test_hints_follow_the_work_one_level_at_a_time(run, course, monkeypatch):
    (course / "01_entropy/entropy.py").write_text(mistaken(ENTROPY, "in_nats"))
    arguments = ["course", "hint"]
    for level in (1, 2, 3):
        words = " ".join(run(*arguments).out.split())
        assert [hint in words for hint in ENTROPY.hints["entropy"]] == [n < level for n in range(3)]
        arguments = words.partition("For more: mlref ")[2].split()
    assert arguments == []
    monkeypatch.chdir("02_gain")
    assert run("course", "hint").out.startswith("02_gain, count_table:")
    Path("gain.py").write_text(
        "def count_table(v, c):\n    raise NotImplementedError\n    return []"
    )
    assert "Delete line 2." in run("course", "hint").out
    Path("gain.py").write_text("def (")
    assert "SyntaxError at line 1" in run("course", "hint").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["status"], "mlref course start DIR"),
        (["start", "new", "--only", "01_entrpy"], "Did you mean '01_entropy'?"),
        (["start", "conftest.py"], "is a file"),
        (["start", "."], "has a conftest.py of its own"),
        (["start", "new", "--exercises", "."], "holds no exercises"),
        (["hint", "1", "entrpy", "--in", BUNDLED], "Did you mean 'entropy'?"),
    ],
)
def test_a_slip_gets_a_remedy_and_writes_nothing(run, write, tmp_path, arguments, words):
    write("# another project's", "conftest.py")
    status, _, err = run("course", *arguments)
    assert status == 1
    assert words in err
    assert [path.name for path in tmp_path.iterdir()] == ["conftest.py"]
