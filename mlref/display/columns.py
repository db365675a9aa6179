"""Laying out plain text: paragraphs and small tables."""

from collections.abc import Sequence

from rich.cells import cell_len, chop_cells

from mlref.display.safe import printable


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
