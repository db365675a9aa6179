"""A working as PDF pages or slides, typeset by the typst library."""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlref.display import paper
from mlref.display.arithmetic import as_typst
from mlref.display.paper import Block, Frame, Heading, Placed, Space
from mlref.display.text import printable
from mlref.errors import InputError
from mlref.working import BLANK, Figures, Formula, Listing, Working, decimal

_PREAMBLE = """
#let blue = rgb("#0072b2")
#let blank = box(width: 3.2em, height: 1.05em, baseline: 2pt, stroke: (bottom: .3pt))
#let whole = block.with(breakable: false)
#let fit(body, height: 220mm) = layout(room => {
  let size = measure(body)
  let factor = calc.min(1, room.width / (size.width + .01pt), height / (size.height + .01pt))
  let body = whole(width: size.width, body)
  if factor < .999 { scale(factor * 100%, reflow: true, body) } else { body }
})
#let figures(sides, ..cells) = table(
  columns: sides.len(), align: sides.map(side => side + horizon),
  stroke: none, inset: (x: .57em, y: .26em),
  table.hline(stroke: .7pt), table.hline(y: 1, stroke: .4pt), ..cells, table.hline(stroke: .7pt),
)
#set text(size: 10.5pt, number-width: "tabular")
#show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
#set par(spacing: .9em, leading: .55em)
"""

_PAGES = """
#set page(paper: "a4", margin: 22mm, numbering: "1")
#show heading.where(level: 1): set text(20pt, blue)
#show heading.where(level: 2): set text(15pt, blue)
#show heading.where(level: 3): set text(12pt, blue)
"""

_SLIDES = """
#set page(width: 160mm, height: 90mm, margin: (x: 8mm, top: 4mm, bottom: 5mm))
#let frame(title, within, ..columns) = page(
  footer: context align(right, text(7pt, gray, counter(page).display("1 / 1", both: true))),
  grid(
    rows: (3.5mm, 7.5mm, auto), columns: 100%,
    fit(text(8pt, luma(90), within)), fit(text(13pt, blue, strong(title))),
    fit(height: 69mm, grid(
      columns: if columns.pos().len() == 1 { 144mm } else { (58mm, 82mm) }, gutter: 4mm, ..columns,
    )),
  ),
)
"""


def typst_library() -> Any:
    """Import typst, or say how to install it."""
    try:
        return import_module("typst")
    except ImportError:
        raise InputError(
            "A PDF needs typst. Install it with: pip install typst. Or name a .tex or .html file."
        ) from None


def typst_text(text: str) -> str:
    r"""Text that typst's markup shows as it is.

    Examples:
        >>> print(typst_text("#x $y"))
        \u{23}x \u{24}y
    """
    parts = [re.sub(r"[^\w ]|_", lambda m: rf"\u{{{ord(m[0]):x}}}", p) for p in text.split(BLANK)]
    return "#blank;".join(parts)


def as_pdf(working: Working, slides: bool) -> bytes:
    """A4 pages, or slides of 16 by 9."""
    typst = typst_library()
    if slides:
        frames = list(paper.frames(working))
        title = f"#page(align(center + horizon, text(20pt, blue, strong[{_words(working.title)}])))"
        source = "\n".join([_SLIDES, title, *map(_frame, frames)])
        needed = paper.pictures(b for frame in frames for some in frame.columns for b in some)
    else:
        blocks = list(paper.blocks(working, paper.PAGE))
        source, needed = _PAGES + _blocks(blocks, paper.PAGE), paper.pictures(blocks)
    with TemporaryDirectory() as folder:
        for name, picture in needed.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(picture.render("pdf"))
        Path(folder, "working.typ").write_text(_PREAMBLE + source, encoding="utf-8")
        return typst.compile(Path(folder, "working.typ"))


def _frame(frame: Frame) -> str:
    if frame.is_sparse:
        columns = ["#set text(1.35em)\n" + _blocks(frame.columns[0], paper.LARGE)]
    else:
        spaces = [paper.LEFT, paper.RIGHT] if frame.columns[1:] else [paper.SLIDE]
        columns = list(map(_blocks, frame.columns, spaces))
    parts = [typst_text(frame.title), typst_text(frame.context), *columns]
    return "#frame" + "".join(f"[{part}]" for part in parts)


def _blocks(blocks: Iterable[Block], space: Space) -> str:
    return "\n\n".join(_block(block, space) for block in blocks)


def _block(block: Block, space: Space) -> str:
    match block:
        case Heading(title, level):
            return f"#heading(level: {level + 1})[{_words(title)}]"
        case Placed(_, name, width):
            return f'#align(center, image("{name}", width: {width:.0f}pt))'
        case Formula(name, expressions, value):
            sums = "".join(f" = {as_typst(expression, typst_text)}" for expression in expressions)
            result = f" =~#strong[{typst_text(decimal(value))}]"
            return f"#par(hanging-indent: 1.5em)[{_words(name)}{sums}{result}]"
        case Figures(head, rows):
            sides = "".join("right, " if right else "left, " for right in paper.flush_right(block))
            cells = [cell.split("\n") for row in [head, *rows] for cell in row]
            listed = ("[" + r" \ ".join(map(typst_text, lines)) + "]" for lines in cells)
            # Measuring a table doubles the time that it takes, so a narrow one is taken on trust.
            holder = "whole" if paper.width_of(block) < 0.7 * space.width else "fit"
            return f"#{holder}(figures(({sides}), {', '.join(listed)}))"
        case Listing(text):
            code = re.sub(r'[\\"]', r"\\\g<0>", "\n".join(map(printable, text.split("\n"))))
            return f'#fit(raw("{code}", block: true))'
        case _:
            return _words(block)


def _words(text: str) -> str:
    return typst_text(paper.breakable(text))
