"""A working as HTML, for notebooks and the site. It takes its colours from the page around it."""

import itertools
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from html import escape

from mlref.display import arithmetic
from mlref.display.picture import INK, PAPER, Picture
from mlref.display.text import html_text
from mlref.working import Figures, Formula, Illustration, Listing, Step, Working, decimal

NO_MATHJAX = "tex2jax_ignore mathjax_ignore"
"""Classes that stop a notebook from reading the `$` in a user's name as the start of a formula."""

SMALLEST_TEXT = 9  # pixels

_pictures = itertools.count()

_STYLE = """<style>
.mlref-working .part { margin: .5em 0; padding-left: .9em; border-left: 2px solid #8885; }
.mlref-working summary { font-weight: 600; cursor: pointer; display: list-item; }
.mlref-working p { margin: .4em 0; }
.mlref-working .formula { line-height: 2.3; padding-left: 1.5em; text-indent: -1.5em; }
.mlref-working math { font-size: .95em; text-indent: 0; }
.mlref-working .scroll { overflow-x: auto; }
.mlref-working .figures { border-collapse: collapse; margin: .4em 0; }
.mlref-working .figures :is(th, td) { padding: .1em .7em; text-align: right; }
.mlref-working .figures th { border-bottom: 1px solid #888; }
.mlref-working .figures :is(th, td):first-child { text-align: left; }
@media print { .mlref-working details::details-content { content-visibility: visible; } }
</style>"""

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
.picture { overflow-x: auto; }
.picture svg { max-width: 100%; height: auto; }
@media print {
  .picture svg { min-width: 0 !important; }
  p, pre, td, th { white-space: pre-wrap; overflow-wrap: anywhere; }
}
</style>
"""


def as_html(working: Working) -> str:
    """Each section is a `<details>` element."""
    body = Markup(_folding, picture_html).html([replace(working, folded=False)])
    return f'<div class="mlref-working {NO_MATHJAX}">{_STYLE}{body}</div>'


def as_page(title: str, body: str) -> str:
    """A whole web page, which is light or dark as the reader's system is."""
    return f"{_PAGE}<title>{html_text(title)}</title>\n{body}\n"


@dataclass
class Markup:
    """How one kind of page takes the steps of a working.

    Attributes:
        section: Gives the HTML of a section, from it, its level and the HTML of its steps.
        picture: Gives the HTML of a picture, from it and its caption.
        typeset: Gives the HTML of some arithmetic.
        cell: The attributes of a table's cells, for a page that takes no style sheet.
    """

    section: Callable[[Working, int, str], str]
    picture: Callable[[Picture, str], str]
    typeset: Callable[[str], str] = arithmetic.as_html
    cell: str = ""

    def html(self, steps: Iterable[Step], level: int = 3) -> str:
        """The steps, with any headings from `level` down."""
        return "".join(self._step(step, min(level, 6)) for step in steps)

    def _step(self, step: Step, level: int) -> str:
        match step:
            case Working():
                return self.section(step, level, self.html(step.steps, level + 1))
            case Formula(name, expressions, value):
                sums = "".join(f" = {self.typeset(expression)}" for expression in expressions)
                result = f" =&nbsp;<b>{decimal(value)}</b>"
                return f'<p class="formula">{html_text(name)}{sums}{result}</p>'
            case Figures(head, rows):
                body = self._row(head, "th") + "".join(self._row(row, "td") for row in rows)
                return f'<div class="scroll"><table class="figures">{body}</table></div>'
            case Listing(text):
                return f"<pre><code>{escape(text)}</code></pre>"
            case Illustration(picture, caption):
                return self.picture(picture, caption)
            case _:
                return f"<p>{html_text(step)}</p>"

    def _row(self, cells: Iterable[str], tag: str) -> str:
        row = "".join(f"<{tag}{self.cell}>{html_text(cell)}</{tag}>" for cell in cells)
        return f"<tr>{row}</tr>"


def _folding(section: Working, level: int, inside: str) -> str:
    start = f'<details class="part"{" open" * (not section.folded)}>'
    return f"{start}<summary>{html_text(section.title)}</summary>{inside}</details>"


def picture_html(picture: Picture, label: str) -> str:
    """A picture in the colours of the page around it, light or dark."""
    svg = re.sub(
        r"<(metadata|title|style)\b.*?</\1>|<!--.*?-->", "", picture.to_svg(), flags=re.DOTALL
    )
    svg = re.sub(r'( id="|url\(#|href="#)', rf"\1p{next(_pictures)}-", svg)  # unique on the page
    svg = svg.replace(INK, "currentColor").replace(PAPER, "transparent").replace("\n", " ")
    svg = svg.replace("<svg ", f'<svg style="min-width: {_least_width(svg)}px" ', 1)
    return f'<div class="picture" role="img" aria-label="{escape(label)}">{svg}</div>'


def _least_width(svg: str) -> int:
    """The width in pixels below which a picture's smallest text could not be read."""
    width = float(re.findall(r'viewBox="\S+ \S+ (\S+)', svg)[0])
    sizes = map(float, re.findall(r'font(?:-size)?(?:="|: )([\d.]+)', svg))
    return math.ceil(width * SMALLEST_TEXT / min(sizes, default=math.inf))
