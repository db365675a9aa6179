"""Problems for pen and paper. Each module here is one kind, and has the first or both of these:

- `make(rng) -> Problem` draws figures from `rng`, again and again until they suit a person.
- `on_table(data, rng) -> Problem`, where a table makes sense, sets the problem on a lecturer's
  `Dataset`. That has up to 30 rows of two or more classes, every row has a class, and none has a
  weight. `rng` is for what the table leaves open, such as the row to classify. If the table will
  not do, it raises an `InputError` that says why; a tie is only one of the problem's `warnings`.
  To vary a table, `exams/papers.py` calls it on samples of the rows until one has no warning.

`mlref.course.exams.tables` has what kinds share for tables, and `grow_tree.py` is an example.
"""

import importlib
import json
import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from types import ModuleType

from mlref.course.exams.checkpoints import Checkpoint, Choice, Number, Shape, Tree
from mlref.errors import no_such
from mlref.working import Working

__all__ = ["Checkpoint", "Choice", "Number", "Problem", "Shape", "Tree", "kinds", "make_problem"]


@dataclass(frozen=True)
class Problem:
    """What goes on a student's sheet, and what goes on the lecturer's.

    Attributes:
        question: A title, and sentences, tables and pictures. A picture is an `Illustration`,
            whose caption says in words all that the problem needs from it, since the caption
            stands in where pictures cannot be drawn or seen.
        solution: The working that the algorithm itself records.
        checkpoints: The answers that earn marks: three to seven, or the printed key grows long.
            Every student has as many, worth the same, and no label gives an answer away.
        warnings: Sentences for the lecturer about her table, such as that two attributes tie.
    """

    question: Working
    solution: Working
    checkpoints: Sequence[Checkpoint]
    warnings: Sequence[str] = ()

    @property
    def marks(self) -> int:
        """What the whole problem is worth."""
        return sum(checkpoint.marks for checkpoint in self.checkpoints)


@cache
def kinds() -> tuple[str, ...]:
    """The names of the kinds of problem."""
    return tuple(sorted(each.name.replace("_", "-") for each in pkgutil.iter_modules(__path__)))


def module_of(kind: str) -> ModuleType:
    """The module that makes a kind of problem."""
    if kind not in kinds():
        raise no_such("kind of problem", kind, kinds())
    return importlib.import_module(f"{__name__}.{kind.replace('-', '_')}")


def chance(kind: str, key: str, student: str) -> Random:
    """The random numbers of one student's problem. Her identifier may be in any letter case."""
    return Random(json.dumps([kind, key, student.strip().casefold()]))


def make_problem(kind: str, key: str, student: str) -> Problem:
    """One student's problem. The same key and identifier give it again."""
    return module_of(kind).make(chance(kind, key, student))
