"""A graph or a network in Graphviz's DOT language, with each variable's table if asked."""

import itertools
from importlib.util import find_spec

from mlref.display.picture import FONT, GREY, INK, PAPER, GraphPicture, dot_table, dot_text
from mlref.display.text import html_text
from mlref.display.working_html import NO_MATHJAX
from mlref.errors import InputError
from mlref.networks import Graph, Network
from mlref.networks.node import configurations

MOST_ROWS, MOST_STATES = 12, 8
"""How much of one table is drawn."""

MOST_LINKS = 2000
"""Graphviz can take many minutes over more."""


class _TooLarge(GraphPicture):
    def render(self, kind: str) -> bytes:
        if kind != "dot":
            raise InputError(f"The limit for a picture is {MOST_LINKS:,} links. Save it as .dot.")
        return super().render(kind)


def network_picture(graph: Graph, tables: bool = False) -> GraphPicture:
    """The variables and their links. An edge has no arrowhead."""
    number = {name: place for place, name in enumerate(graph.names)}
    lines = [
        "digraph network {",
        f'graph [bgcolor="{PAPER}", nodesep=0.3, ranksep=0.35, pad=0.1]',
        f'node [shape=box, style=rounded, height=0.3, margin="0.1,0.05", color="{GREY}", {FONT}]',
        f'edge [color="{INK}", arrowsize=0.7]',
    ]
    for name, place in number.items():
        label = (
            _with_table(graph, name) if tables and isinstance(graph, Network) else dot_text(name)
        )
        lines.append(f"n{place} [label=<{label}>]")
    lines += [f"n{number[x]} -> n{number[y]}" for x, y in graph.arcs]
    lines += [f"n{number[x]} -> n{number[y]} [dir=none]" for x, y in graph.edges]
    kind = GraphPicture if len(graph.arcs + graph.edges) <= MOST_LINKS else _TooLarge
    return kind("\n  ".join(lines) + "\n}\n")


def network_html(graph: Graph) -> str:
    """What a notebook shows: the picture, with tables if they are few, or else the text."""
    if find_spec("pygraphviz") is None or len(graph.arcs + graph.edges) > 200:
        content = f"<pre>{html_text(repr(graph))}</pre>"
    else:
        content = network_picture(graph, tables=len(graph.names) <= 12).to_svg()
    return f'<div class="{NO_MATHJAX}" style="overflow-x: auto">{content}</div>'


def _with_table(network: Network, name: str) -> str:
    node = network[name]
    more = ["…"] * (len(node.states) > MOST_STATES)
    head = [f"<i>{dot_text(text)}</i>" for text in (*node.parents, *node.states[:MOST_STATES])]
    labels = itertools.islice(configurations([network[x] for x in node.parents]), MOST_ROWS)
    rows = [
        [*map(dot_text, states), *(f"{p:.3g}" for p in row[:MOST_STATES])]
        for states, row in zip(labels, node.table.reshape(-1, len(node.states)), strict=False)
    ]
    lines = ["".join(f"<td> {cell} </td>" for cell in row + more) for row in [head, *rows]]
    across = f'<td colspan="{len(head + more)}">{{}}</td>'
    if hidden := node.table[..., 0].size - len(rows):
        lines.append(across.format(f"… {hidden:,} more rows"))
    title = across.format(f"<b>{dot_text(name)}</b>")
    return dot_table(f"<tr>{title}</tr><hr/>" + "".join(f"<tr>{line}</tr>" for line in lines))
