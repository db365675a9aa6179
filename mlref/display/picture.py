"""A picture that shows itself in a notebook and can be saved, and what all pictures share."""

import io
from abc import ABC, abstractmethod
from importlib import import_module
from typing import Any, ClassVar

from mlref.display.text import html_text
from mlref.errors import InputError
from mlref.files import FilePath, file_type, write_whole

COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"]
"""Okabe and Ito's palette, whose colours stay distinct under colour blindness."""

MARKERS = "o^sDvPX*"
"""One for each series, so that colour is never the only clue."""

GREY = "#8c8c8c"
INK, PAPER = "#1f2328", "#fffffe"
"""Pictures bring their own paper, so that they are legible on a dark page too."""


def plot_library(name: str) -> Any:
    """Import matplotlib or pygraphviz, or say how to install them."""
    try:
        return import_module(name)
    except ImportError:
        raise InputError(f"Pictures need {name}. Install it with: pip install {name}") from None


class Picture(ABC):
    """A tree or a chart."""

    file_types: ClassVar[tuple[str, ...]] = ("svg", "png", "pdf")

    @abstractmethod
    def render(self, kind: str) -> bytes:
        """The picture as a file of one of the `file_types`."""

    def save(self, path: FilePath) -> None:
        """Write the picture in the format that the file's ending names."""
        write_whole(path, self.render(file_type(path, self.file_types)))

    def to_svg(self) -> str:
        """An `<svg>` element."""
        svg = self.render("svg").decode()
        return svg[svg.index("<svg") :]

    _repr_svg_ = to_svg

    def __repr__(self) -> str:
        return '<a picture: a notebook draws it, and .save("name.png") writes it to a file>'


class GraphPicture(Picture):
    """A picture that Graphviz lays out from the text `dot`."""

    file_types = ("svg", "png", "pdf", "dot")

    def __init__(self, dot: str) -> None:
        self.dot = dot

    @classmethod
    def check(cls, path: FilePath) -> None:
        """Before long work, make sure that this file could be drawn."""
        if file_type(path, cls.file_types) != "dot":
            plot_library("pygraphviz")

    def render(self, kind: str) -> bytes:
        """Lay the graph out and draw it."""
        if kind == "dot":
            return self.dot.encode()
        graph = plot_library("pygraphviz").AGraph(string=self.dot)
        if kind == "png":
            graph.graph_attr["dpi"] = 144
        return graph.draw(format=kind, prog="dot")


class Chart(Picture):
    """A matplotlib picture. Draw on `axes` inside `with chart.style():`; `figure` is yours too."""

    def __init__(self, width: float = 6.0, height: float = 3.6) -> None:
        with self.style():
            self.figure = plot_library("matplotlib.figure").Figure(
                (width, height), layout="constrained"
            )
            self.axes = self.figure.subplots()

    @staticmethod
    def style() -> Any:
        """The house style, in which a `$` in a user's name is not the start of a formula."""
        matplotlib = plot_library("matplotlib")
        inks = ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"]
        return matplotlib.rc_context(
            dict.fromkeys(inks, INK)
            | dict.fromkeys(["figure.facecolor", "axes.facecolor"], PAPER)
            | {
                "axes.prop_cycle": matplotlib.rcsetup.cycler(color=COLOURS),
                "axes.spines.top": False,
                "axes.spines.right": False,
                "legend.frameon": False,
                "text.parse_math": False,
                "text.usetex": False,
                "svg.fonttype": "none",
                "svg.hashsalt": "mlref",
            }
        )

    def render(self, kind: str) -> bytes:
        """Draw the figure."""
        file = io.BytesIO()
        with self.style():
            self.figure.savefig(file, format=kind, dpi=144)
        return file.getvalue()


_LONGEST = 60
FONT = f'fontname="Helvetica", fontsize=11, fontcolor="{INK}"'


def dot_table(rows: str, layout: str = 'cellpadding="1"') -> str:
    """An HTML label's table, with no borders."""
    return f'<table border="0" cellspacing="0" {layout}>{rows}</table>'


def dot_text(text: object) -> str:
    """Text that Graphviz shows as it is. It reads backslashes and brackets even in HTML labels."""
    text = str(text) or " "
    text = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
    return html_text(text).replace("\\", "\\\\").replace("]", "&#93;")
