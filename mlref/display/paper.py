"""A working laid out for pages and for slides. LaTeX and typst are both written from this.

Sizes are reckoned in characters and lines, which is only an estimate. Each of the two shrinks
whatever still turns out too large.
"""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from typing import NamedTuple, TypeAlias, TypeVar

from rich.cells import cell_len, chop_cells

from mlref.display.picture import GraphPicture, Picture
from mlref.display.text import printable, wrap
from mlref.display.working_text import column_groups
from mlref.working import BLANK, Figures, Formula, Illustration, Listing, Step, Working

_T = TypeVar("_T")

CHARACTER, LINE = 5, 13  # points


class Space(NamedTuple):
    """Room for so many characters across, and so many lines down."""

    width: int
    height: float


# PAGE is under half a page, so that the parts of a long table leave little of one empty.
PAGE, SLIDE, LEFT, RIGHT = Space(86, 21), Space(80, 15), Space(34, 15), Space(48, 15)
LARGE = Space(57, 10)  # a slide, in letters that are 1.4 times the size
SQUEEZE = 1.25
"""How much too large a table or a slide may be. It is then shrunk, instead of being divided."""

SMALLEST_LEFT = 0.36
"""A picture that would shrink further to go beside the words comes after them."""


class Heading(NamedTuple):
    """A section's title. The whole working is at level 0."""

    title: str
    level: int


class Placed(NamedTuple):
    """A picture, with a file name that follows from its content, and its size in points."""

    picture: Picture
    name: str
    width: float
    height: float

    def scale(self, space: Space) -> float:
        """How much it must shrink to fit."""
        return min(1, space.width * CHARACTER / self.width, space.height * LINE / self.height)

    def within(self, space: Space) -> "Placed":
        """At the size at which it fits."""
        scale = self.scale(space)
        return self._replace(width=self.width * scale, height=self.height * scale)


Block: TypeAlias = str | Formula | Figures | Listing | Heading | Placed
"""What is typeset. A table's cells may have several lines."""


class Frame(NamedTuple):
    """One slide, with one column or two. `context` names the sections that it is in."""

    title: str
    context: str
    columns: list[list[Block]]

    @property
    def is_sparse(self) -> bool:
        """Whether there is room for larger letters."""
        return len(self.columns) == 1 and _height(self.columns[0], LARGE) <= LARGE.height


def placed(picture: Picture) -> Placed:
    """A picture at its natural size."""
    if isinstance(picture, GraphPicture):  # or Graphviz puts half an inch round a PDF
        picture = GraphPicture(picture.dot.replace("{", "{ margin=0", 1))
    svg = picture.to_svg()
    width, height = map(float, re.findall(r'viewBox="\S+ \S+ (\S+) ([\d.]+)', svg)[0])
    name = f"mlref-pictures/{hashlib.sha256(svg.encode()).hexdigest()[:16]}.pdf"
    return Placed(picture, name, width, height)


def pictures(blocks: Iterable[Block]) -> dict[str, Picture]:
    """The files that a document needs, by name."""
    return {block.name: block.picture for block in blocks if isinstance(block, Placed)}


def blocks(step: Step, space: Space, level: int = 0) -> Iterator[Block]:
    """A step in pieces that each fit the space."""
    match step:
        case Working(title, steps):
            yield Heading(title, level)
            for inner in steps:
                yield from blocks(inner, space, level + 1)
        case Illustration(picture):
            yield placed(picture).within(space)
        case Figures():
            yield from _panels(step, space)
        case Listing(text):
            width = int(space.width * 0.95)  # its letters are wider
            lines = [part for line in text.split("\n") for part in chop_cells(line, width) or [""]]
            yield from (Listing("\n".join(some)) for some in _evenly(lines, space.height * SQUEEZE))
        case _:
            yield step


def _panels(table: Figures, space: Space) -> Iterator[Figures]:
    """A wide table continues below itself, and a long one repeats its head."""
    longest = max(space.width // 2 - 2, 24)
    if len(table.rows) > space.height * SQUEEZE and 2 * width_of(table) <= space.width:
        table = _doubled(table)

    def folded(cell: str) -> str:
        return "\n".join(wrap(cell, longest)) if cell_len(cell) > longest else printable(cell)

    head, *rows = ([*map(folded, row)] for row in [table.head, *table.rows])
    widths = [min(width, longest) for width in _widths(table)]
    for columns in column_groups(widths, int(space.width * SQUEEZE)):
        top, *body = ([row[0], *row[columns]] for row in [head, *rows])
        each = max(map(_row_height, body), default=1)
        for some in _evenly(body, (space.height * SQUEEZE - _row_height(top) - 1) / each):
            yield Figures(top, some)


def _doubled(table: Figures) -> Figures:
    """A long and narrow table, with its second half beside its first."""
    half, empty = math.ceil(len(table.rows) / 2), [""] * len(table.head)
    pairs = zip_longest(table.rows[:half], table.rows[half:], fillvalue=empty)
    return Figures([*table.head, "", *table.head], [[*left, "", *right] for left, right in pairs])


def _evenly(lines: list[_T], most: float) -> Iterator[list[_T]]:
    """As few parts of about one length as have at most so many lines."""
    size = math.ceil(len(lines) / math.ceil(len(lines) / max(int(most), 1))) if lines else 1
    return (lines[start : start + size] for start in range(0, len(lines) or 1, size))


def flush_right(table: Figures) -> list[bool]:
    """Which columns hold numbers. The first holds names."""
    return [
        column > 0 and any(re.match(r"[−-]?\d|_", row[column]) for row in table.rows)
        for column in range(len(table.head))
    ]


def breakable(text: str) -> str:
    """Text on one line, with a zero-width space in any word too long to fit a line."""
    return re.sub(r"[^\s_]{24}(?=\S)|_(?=[^\s_]\S{12})", "\\g<0>\u200b", printable(text))


def frames(section: Working, within: Sequence[str] = ()) -> Iterator[Frame]:
    """Each section has a slide of its own, or several if it is long."""
    title, context = _shortened(section.title), _shortened(" · ".join(within[1:]))
    for part in _parts(section):
        if isinstance(part, Working):
            yield from frames(part, [*within, section.title])
        else:
            yield from (Frame(title, context, columns) for columns in _arranged(part))


def _parts(section: Working) -> list[Working | list[Step]]:
    """A section's subsections, and the runs of other steps between them.

    What is not worth a slide joins another: a remark after a subsection, a detail of one sentence,
    and each of a list of such sentences.
    """
    first: list[Step] = []
    parts: list[Working | list[Step]] = [first]
    all_brief = all(map(_is_brief, section.sections))
    for is_section, run in groupby(section.steps, lambda step: isinstance(step, Working)):
        steps, last = list(run), parts[-1]
        if is_section:
            for inner in Working("", steps).sections:
                if _is_brief(inner) and (inner.folded or all_brief):
                    first.append(f"{inner.title}: {inner.steps[0]}")
                else:
                    parts.append(inner)
        elif isinstance(last, list):
            last.extend(steps)
        elif all(isinstance(step, str) for step in steps):
            parts[-1] = replace(last, steps=[*last.steps, *steps])
        else:
            parts.append(steps)
    return parts


def _is_brief(section: Working) -> bool:
    return len(section.steps) == 1 and isinstance(section.steps[0], str)


def _arranged(steps: list[Step]) -> Iterator[list[list[Block]]]:
    """The columns of each slide. A picture goes on the left, and so do tables if that helps."""
    if len(steps) > 1 and isinstance(first := steps[0], Illustration):
        if (picture := placed(first.picture)).scale(LEFT) >= SMALLEST_LEFT:
            for column in _filled(steps[1:], RIGHT):
                yield [[picture.within(LEFT)], column]
            return
        steps = [*steps[1:], first]
    slides = _filled(steps, SLIDE)
    ends = [n for n, step in enumerate(steps, start=1) if isinstance(step, Figures)]
    if sum(_height(slide, SLIDE) for slide in slides) > SLIDE.height:
        for end in reversed(ends):
            left, right = _filled(steps[:end], LEFT), _filled(steps[end:], RIGHT)
            is_narrow = max(map(width_of, steps[:end])) <= LEFT.width * SQUEEZE
            if is_narrow and len(left) == len(right) == 1:
                yield left + right
                return
    if len(slides) > 1 and len(ends) > 1:  # better to divide before a table than among its sums
        halves = _filled(steps[: ends[-1] - 1], SLIDE) + _filled(steps[ends[-1] - 1 :], SLIDE)
        slides = halves if len(halves) <= len(slides) else slides
    yield from ([slide] for slide in slides)


def width_of(step: Step) -> int:
    """How many characters wide a table is. Any other step can wrap, and counts as 0."""
    return sum(width + 2 for width in _widths(step)) if isinstance(step, Figures) else 0


def _widths(table: Figures) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(table.head, *table.rows, strict=True)]


def _filled(steps: Sequence[Step], space: Space) -> list[list[Block]]:
    """The steps in as few columns as hold them. A sentence stays with the table that follows it."""
    columns: list[list[Block]] = [[]]
    for block in (block for step in steps for block in blocks(step, space)):
        last = columns[-1]
        if _height(last, space) > 3 and _height([*last, block], space) > space.height * SQUEEZE:
            introduces = isinstance(block, Figures) and isinstance(last[-1], str) and len(last) > 1
            columns.append([last.pop()] if introduces else [])
        columns[-1].append(block)
    return [column for column in columns if column]


def _height(some: Iterable[Block], space: Space) -> float:
    return sum(_lines(block, space.width) + 0.3 for block in some)


def _lines(block: Block, width: int) -> float:
    match block:
        case Placed():
            return block.height / LINE
        case Formula(name, expressions):
            sums = "".join(expressions)
            length = cell_len(name) + 0.8 * len(sums) + 10
            return math.ceil(length / width) * (1.8 if "/" in sums else 1)
        case Figures(head, rows):
            return sum(map(_row_height, [head, *rows])) + 0.7
        case Listing(text):
            return 0.9 * (text.count("\n") + 1)
        case _:
            return math.ceil(cell_len(str(block)) / width) + 0.5 * (BLANK in block)


def _row_height(cells: Sequence[str]) -> float:
    return 0.92 * max(cell.count("\n") + 1 for cell in cells) + 0.3 * (BLANK in cells)


def _shortened(title: str, most: int = 130) -> str:
    """A slide's title has one line. The end of a path says most."""
    title = printable(title)
    return title if len(title) <= most else f"{title[:30]} … {title[33 - most :]}"
