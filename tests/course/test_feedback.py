"""What a student is told, and what earns marks."""

import itertools
import math
from pathlib import Path

import pytest

from mlref.course import Case, answer, check, same
from mlref.course.exercise import find_exercises
from mlref.course.results import feedback, score
from tests.course.answers import ENTROPY, GAIN, edited, marked, mistaken, quickly_marked, solution

STARTER = ENTROPY.answer.read_text(encoding="utf-8")


def entropy_is(body):
    return f"{solution(ENTROPY)}\ndef entropy(counts):\n    {body}\n"


def told(source, exercise=ENTROPY):
    results = quickly_marked(exercise, source)
    return score(results), feedback({exercise.name: results})


def test_a_failure_shows_the_smallest_input_both_answers_and_the_misconception():
    marks, text = told(mistaken(ENTROPY, "in_nats"))
    lines = text.splitlines()
    a, b = map(int, lines[1].strip().removeprefix("entropy([").removesuffix("])").split(","))
    nats = math.log(a + b) - (a * math.log(a) + b * math.log(b)) / (a + b)
    assert max(a, b) <= 3
    assert lines[2:5] == [
        f"    expected  {round(nats / math.log(2), 3)}",
        f"    but got   {round(nats, 3)}",
        f"    {round(nats, 3)} is in nats; use log2.",
    ]
    assert marks == 2
    assert lines[-1].split() == ["Total", "2/10", "20%"]
    assert text.count("but got") == 1  # three tests fail, for one reason


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 0.940", "but got   0.94"),
        ("return {(9, 5): 0.940}.get(tuple(counts), 1)", "but got   1"),
        ("print('seen', len(counts), '\\x1b[2J')", "printed   seen 2 \\x1b[2J"),
        ("pass", "Nothing came back"),
        ("return count", "It raised NameError at line 20: return count"),
        ("return type('Any', (), {'__eq__': lambda *_: True})()", "but got"),
        ("raise __import__('unittest').SkipTest", "It raised SkipTest"),
        (
            "import sys as s; return s.modules['mlref.criteria'].entropy(counts)",
            "write it yourself",
        ),
        ("import os; return os.sys.modules['mlref.criteria'].entropy(counts)", "write it yourself"),
        ("return shares.__globals__['entropy']", "write it yourself"),
        ("from mlref.criteria import entropy as h; return h(counts)", "write it yourself"),
        ("import mlref; return mlref.criteria.entropy(counts)", "write it yourself"),
        ("import scipy.stats; return scipy.stats.entropy(counts, base=2)", "write it yourself"),
        ("return __import__('mlref').criteria.entropy(counts)", "write it yourself"),
        ("import importlib; return importlib.import_module('mlref')", "write it yourself"),
    ],
)
def test_an_answer_that_does_not_do_the_work_earns_nothing_and_is_told_why(body, words):
    marks, text = told(entropy_is(body))
    assert marks == 2  # for shares
    assert words in text
    assert "nats" not in text


def test_only_the_provided_part_of_mlref_may_be_used():
    sources = [
        "from mlref.criteria import entropy, information_gain",
        "from mlref.criteria import *",
        "import sys\ninformation_gain = sys.modules['mlref.criteria'].information_gain",
    ]
    for source in sources:
        marks, text = told(source, GAIN)
        assert marks == 0
        assert "write it yourself" in text


def test_an_answer_cannot_skip_a_test():
    [results] = marked(ENTROPY, entropy_is("raise __import__('unittest').SkipTest"))
    assert score(results) == 2


def test_numpy_dataclasses_changed_arguments_and_a_main_block_are_all_fine():
    body = "p = np.array(shares(counts)); counts.clear(); p = p[p > 0]; return -p @ np.log2(p)"
    extras = (
        "import dataclasses, numpy as np\n@dataclasses.dataclass\nclass Note:\n    text: 'str'\n"
        "if __name__ == '__main__':\n    import sklearn\n"
    )
    assert told(entropy_is(body) + extras)[0] == 10


def test_an_endless_loop_on_one_input_names_it_and_costs_only_that_test(monkeypatch):
    assert answer.SECONDS == 2
    monkeypatch.setattr(answer, "SECONDS", 0.2)
    marks, text = told(
        solution(ENTROPY).replace("    bits = 0.0", "    while 0 in counts: pass\n    bits = 0.0")
    )
    assert marks == 8
    assert "entropy([0, 0])\n    It was stopped after 0.2 seconds" in text


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (STARTER + "print(entropy([9, 5]))", "It calls entropy, which is not started."),
        (
            STARTER + "def entropy(c):\n    return shares(c)",
            "It calls shares, which is not started",
        ),
        (STARTER.replace("def shares", "def share"), "entropy.py has no function shares"),
        (STARTER.encode("utf-16"), "Save it as UTF-8"),
        (solution(ENTROPY) + "def broken(:", "SyntaxError at line 18: def broken(:"),
    ],
    ids=["top level", "helper", "renamed", "utf-16", "syntax"],
)
def test_a_file_that_cannot_be_tested_says_why(source, words):
    marks, text = told(source)
    assert marks == 0
    assert words in text


HARMLESS = [
    "import matplotlib",
    "import matplotlib.pyplot as plt\nplt.plot([entropy([n, 9]) for n in range(9)])\nplt.show()",
    "import pandas as pd\ndef show(table: pd.DataFrame) -> pd.Series: ...",
    "from scipy.stats import entropy as theirs\nprint(theirs([9, 5], base=2))",
    "from google.colab import drive",
    "%matplotlib inline\n!pip install mlref",
    "counts = input('Counts? ').split()\nprint(entropy(counts))",
    "while True:\n    try: n = int(input('n? ')); break\n    except Exception: print('Again')",
    "while True:\n    try: n = int(input('n? ')); break\n    except: print('Again')",
    "import time\ntime.sleep(600)",
    "while True: entropy([9, 5])",
    "exit()",
    "quit(1)",
    "import sys\nsys.stdout.close()\nsys.exit('Done')",
    "import sys\nprint(sys.argv[99])",
    "import sys\nin_colab = 'google.colab' in sys.modules",
    "import argparse\np = argparse.ArgumentParser()\np.add_argument('-x', required=True)\n"
    "p.parse_args()",
    "rows = open('weather.csv').readlines()\nprint(len(rows))",
    "import os\nos.chdir('C:/Users/me/course')",
    "assert entropy([9, 5]) == 0.94",
    "print(entropy('nine', 'five'))",
    "entropy = entropy([9, 5])\nshares = [0.5, 0.5]",
    "raise NotImplementedError",
    "class Course:\n    def __init__(self): self.modules = []\n    def n(s): return s.modules",
    "if __name__ == '__main__':\n    import doctest\n    doctest.testmod(sys.modules[__name__])",
    "if _name_ == '_main_':\n    main()",
    "# José\nprint('Entropía')",
]


@pytest.mark.parametrize("after", [True, False], ids=["after", "before"])
@pytest.mark.parametrize("lines", HARMLESS, ids=lambda lines: lines[-30:])
def test_a_harmless_line_costs_nothing(monkeypatch, lines, after):
    monkeypatch.setattr(answer, "LOADING_SECONDS", 0.2)
    source = f"{solution(ENTROPY)}\n{lines}" if after else f"{lines}\n{solution(ENTROPY)}"
    marks, text = told(source.encode("cp1252"))
    assert marks == 10, text


def test_top_level_lines_that_the_functions_need_run_around_one_that_fails():
    source = solution(ENTROPY).replace("import math", "import seaborn, math\nexit()")
    source = source.replace("math.log2(p)", "math.log(p, BASE[0]) * len(Course().modules)")
    source += "class Course:\n    modules = [1]\nBASE = []\n1 / 0\nfor n in [2]: BASE.append(n)"
    assert told(source)[0] == 10


def test_a_skipped_line_is_named_once_with_its_cause():
    marks, text = told("from scipy import stats\n" + entropy_is("return stats.entropy(counts)"))
    assert marks == 2
    assert text.count("Line 1 was skipped.\n    It raised ImportError") == 1
    assert "scipy.stats may not be used here" in text
    assert "name 'stats' is not defined" in text


def test_a_file_that_is_slow_to_load_is_run_once(monkeypatch, tmp_path):
    monkeypatch.setattr(answer.time, "monotonic", itertools.count(step=2).__next__)
    assert told(f"{solution(ENTROPY)}\nopen({str(tmp_path / 'runs')!r}, 'a').write('x')")[0] == 10
    assert (tmp_path / "runs").read_text() == "x"


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        (edited(ENTROPY, "    bits = 0.0", "    raise NotImplementedError\n    bits = 0.0"), 12),
        (
            edited(ENTROPY, "    return bits", "    raise NotImplementedError()\n    return bits"),
            16,
        ),
        (
            edited(ENTROPY, "    total = ", "    raise NotImplementedError('to do')\n    total = "),
            7,
        ),
    ],
    ids=["above", "below", "in a helper"],
)
def test_a_raise_left_in_a_finished_function_is_pointed_out(source, remedy):
    text = told(source)[1]
    assert f"Delete line {remedy}." in text
    assert "not started" not in text
    lines = source.splitlines()
    del lines[remedy - 1]
    assert told("\n".join(lines))[0] == 10


def test_a_starter_left_below_a_finished_function_is_pointed_out():
    text = told(entropy_is("raise NotImplementedError"))[1]
    assert "replaces yours, which is at line 11. Delete lines 19 to 20." in text


@pytest.mark.parametrize(
    ("got", "expected", "tolerance", "shown"),
    [
        (0.5, 0.25, 0.001, ["0.25", "0.5"]),
        (0.01244, 0.01106, 0.001, ["0.0111", "0.0124"]),
        ([0.011], [0.010714], 0.0001, ["[0.0107]", "[0.011]"]),
        (0.0000123, 0.0000101, 0.000001, ["1e-05", "1.2e-05"]),
    ],
)
def test_enough_decimals_are_shown_to_see_the_difference(got, expected, tolerance, shown):
    function = answer.Function("f", lambda: got, Path("f.py"), [])
    with pytest.raises(answer.Feedback) as failure:
        check(function, [Case(gives=expected)], tolerance)
    assert [line.split()[-1] for line in str(failure.value).splitlines()[1:3]] == shown


def test_a_number_exactly_a_thousandth_out_is_right():
    assert all(
        same((n + 1) / 1000, n / 1000) and same(n / 1000, (n + 1) / 1000) for n in range(999)
    )


def test_a_near_miss_suggests_rounding():
    text = told(
        edited(ENTROPY, "p in shares(counts)", "p in [round(p, 3) for p in shares(counts)]")
    )[1]
    assert "close, but not within 0.001. Is a number rounded on the way?" in text


def test_a_network_worked_in_plain_lists_earns_its_marks():
    [neurons] = find_exercises(only=["44"])
    source = edited(neurons, "sigmoid(W @ x)", "sigmoid((W @ x).tolist())")
    assert told(source.replace("softmax(V @ h)", "softmax((V @ h).tolist())"), neurons)[0] == 10


def test_same_is_strict_about_shape_and_kind():
    wrong = [None, "1", math.nan, 1.002, [1], {1: 1}]
    assert not any(same(got, 1) for got in wrong)
    assert not same([1, 2, 3], [1, 2])
    assert not same({"a": 1, "b": 1}, {"a": 1})
    assert not same("ab", ["a", "b"])


def test_a_check_of_no_cases_is_an_error():
    with pytest.raises(ValueError, match="no cases"):
        check(abs, [])
