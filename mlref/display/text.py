"""Users' text, kept as text and fitted into columns, in every kind of output."""

import html
import re
from collections.abc import Sequence

from rich.cells import cell_len, chop_cells

from mlref.data.numbers import is_number
from mlref.working import printable

__all__ = ["html_text", "markdown_text", "printable", "spreadsheet_cell"]


def markdown_text(text: object) -> str:
    r"""Text that Markdown shows as it is.

    Examples:
        >>> print(markdown_text("a<b, R&D, [red], x_1 $ <= 2"))
        a&lt;b, R&D, \[red\], x\_1 &#36; <= 2
    """
    text = re.sub(r"&(?=#?\w+;)", "&amp;", printable(text))
    text = re.sub(r"<(?![= ])", "&lt;", text)
    text = re.sub(r"[\\`*_\[\]{}#]|^[-+>]", r"\\\g<0>", text)
    text = re.sub(r"^(\d+)([.)])(?= )", r"\1\\\2", text)  # or it would start a list
    return re.sub(r"[$|~]|^[ =:!]", lambda match: f"&#{ord(match[0])};", text)


def html_text(text: object) -> str:
    """Text that HTML shows as it is."""
    return html.escape(printable(text))


def spreadsheet_cell(text: object) -> str:
    """Text that a spreadsheet will not run as a formula.

    Examples:
        >>> [spreadsheet_cell(text) for text in ("=1+1", "-1", "+", "<=50K")]
        ["'=1+1", '-1', '+', '<=50K']
    """
    text = printable(text)
    is_formula = len(text) > 1 and text.lstrip()[:1] in "=+-@" and not is_number(text)
    return f"'{text}" if is_formula else text


def wrap(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    """A paragraph as lines of at most `width` terminal cells, with `first` and `rest` in front."""
    lines, line, space = [], first, ""
    for word in printable(text).split(" "):
        for piece in chop_cells(word, max(width - max(len(first), len(rest)), 10)) or [""]:
            if space and cell_len(line + space + piece) > width:
                lines.append(line)
                line, space = rest, ""
            line, space = line + space + piece, " "
    return [*lines, line.rstrip()]


def aligned(rows: Sequence[Sequence[object]], left: int = 1) -> list[str]:
    """Lines with the cells in columns: the first `left` flush left, and the others flush right.

    Examples:
        >>> aligned([["", "yes"], ["sunny", 2]])
        ['       yes', 'sunny    2']
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - cell_len(cell))
        return cell + padding if place < left else padding + cell

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells]
