"""The Bayesian Interchange Format (BIF), as written by JavaBayes, bnlearn, pgmpy and aGrUM."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, listing, no_such
from mlref.files import FilePath, open_text, write_whole
from mlref.networks.bif_tokens import Tokens, spelled
from mlref.networks.graph import Graph
from mlref.networks.limits import MAX_IN_FILE, check_cells
from mlref.networks.network import Network
from mlref.networks.node import Node, check_distinct, checked, row_of, settings, table_shape


def read_bif(path: FilePath, encoding: str | None = None) -> Network:
    """Read a network from a BIF file, which may be gzipped.

    Raises:
        InputError: If the file is malformed. It names the line and the variable.
    """
    with open_text(Path(path), encoding) as file:
        return _Reader(file.read(), path).network()


def write_bif(network: Network, path: FilePath) -> None:
    """Write a network so that `read_bif` gives it back exactly."""
    write_whole(path, to_bif(network))


def to_bif(network: Network) -> str:
    """The text of a BIF file."""
    lines = ["network unknown {", "}"]
    for node in network.nodes.values():
        kind = f"  type discrete [ {len(node.states)} ] {{ {spelled(*node.states)} }};"
        lines += [f"variable {spelled(node.name)} {{", kind, "}"]
    for node in network.nodes.values():
        given = f" | {spelled(*node.parents)}" if node.parents else ""
        lines.append(f"probability ( {spelled(node.name)}{given} ) {{")
        rows = node.table.reshape(-1, len(node.states)).tolist()
        for setting, row in zip(settings([network[x] for x in node.parents]), rows, strict=True):
            label = f"({spelled(*setting)})" if setting else "table"
            lines.append(f"  {label} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


@dataclass
class _Block:
    """A `probability` block. A row is its line, its keyword or its states, and its numbers."""

    line: int
    parents: list[str]
    rows: list[tuple[int, str | list[str], list[float]]] = field(default_factory=list)


class _Reader:
    """Collects the blocks, which may come in any order, and then makes a node of each table."""

    def __init__(self, text: str, path: FilePath) -> None:
        self.path, self.tokens = path, Tokens(text)
        self.variables: dict[str, Node] = {}
        self.declared_at: dict[str, int] = {}
        self.blocks: dict[str, _Block] = {}
        self.cells = 0

    def network(self) -> Network:
        readers = {
            "network": self._network,
            "variable": self._variable,
            "probability": self._probability,
        }
        with self._at():
            self.tokens.start()
            while self.tokens.next.kind != "end":
                readers[self.tokens.expect(*readers)]()
            if not self.variables:
                raise InputError("No variable is declared. Is this a BIF file?")
            shapes = {name: self._shape(name, block) for name, block in self.blocks.items()}
            for name in self.variables:
                if name not in shapes:
                    self.tokens.line = self.declared_at[name]
                    raise InputError(f"{name!r} has no probability block. Add one.")
        with self._at(line=False):  # a cycle too is refused before any table takes memory
            Graph(shapes, [(x, name) for name in shapes for x in self.blocks[name].parents])
        with self._at():
            nodes = {name: self._node(name, self.blocks[name], shapes[name]) for name in shapes}
        with self._at(line=False):
            return Network(nodes[name] for name in self.variables)

    @contextmanager
    def _at(self, line: bool = True) -> Iterator[None]:
        """Put the file, and the line if there is one, in front of any error."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}{f', line {self.tokens.line}' * line}: {error}") from None

    def _network(self) -> None:
        while self.tokens.next.text != "{":
            self.tokens.name()
        list(self.tokens.statements())

    def _variable(self) -> None:
        name, states = self.tokens.name(), []
        if name in self.variables:
            raise InputError(f"{name!r} is declared twice. Remove or rename one.")
        self.declared_at[name] = self.tokens.line
        for _ in self.tokens.statements("type"):
            self.tokens.expect("discrete")
            self.tokens.expect("[")
            size = "".join(self.tokens.names("]"))
            self.tokens.expect("{")
            states = self.tokens.names("}")
            self.tokens.expect(";")
            if size != str(len(states)):
                raise InputError(
                    f"{name!r} declares {size} states but lists {len(states)}: {listing(states)}. "
                    "Correct the number, or quote a state that holds a space."
                )
        self.variables[name] = Node(name, states, None)

    def _probability(self) -> None:
        self.tokens.expect("(")
        name = self.tokens.name()
        if name in self.blocks:
            raise InputError(f"{name!r} has two probability blocks. Remove one.")
        if self.tokens.next.text == "|":
            self.tokens.expect("|")
        block = self.blocks[name] = _Block(self.tokens.line, self.tokens.names(")"))
        for word in self.tokens.statements("table", "default", "("):
            line, label = self.tokens.line, self.tokens.names(")") if word == "(" else word
            texts = self.tokens.names(";")
            try:
                block.rows.append((line, label, [float(text) for text in texts]))
            except ValueError as error:
                raise InputError(f"The table of {name!r} must hold numbers: {error}.") from None

    def _shape(self, name: str, block: _Block) -> tuple[int, ...]:
        """The shape of a block's table, if there is room for it beside the earlier ones."""
        self.tokens.line = block.line
        for member in [name, *block.parents]:
            if member not in self.variables:
                raise no_such("declared variable", member, self.variables)
        check_distinct(block.parents, f"the parents of {name!r}")
        shape = table_shape(name, [len(self.variables[x].states) for x in (*block.parents, name)])
        self.cells += math.prod(shape)
        check_cells(f"The tables up to {name!r}", self.cells, "Use fewer arcs.", MAX_IN_FILE)
        return shape

    def _node(self, name: str, block: _Block, shape: tuple[int, ...]) -> Node:
        node = replace(self.variables[name], parents=block.parents)
        parents = [self.variables[parent] for parent in block.parents]
        table, is_given, default = np.zeros(shape), np.zeros(shape[:-1], dtype=bool), None
        for line, label, numbers in block.rows:
            self.tokens.line = line
            if len(numbers) != (needed := table.size if label == "table" else shape[-1]):
                raise InputError(
                    f"{name!r} has {len(numbers):,} numbers here, but needs {needed:,}. "
                    "Add or remove some; the decimal mark is a point."
                )
            if label == "default":
                default = numbers
                continue
            rows = () if label == "table" else row_of(node, parents, label)
            if is_given[rows].any():
                raise InputError(f"A row of {name!r} is given twice. Remove one.")
            is_given[rows] = True  # in a `table`, the variable's own state changes slowest
            table[rows] = np.reshape(numbers, (shape[-1], -1)).T.reshape(table[rows].shape)
        self.tokens.line = block.line
        if default is not None:
            np.copyto(table, default, where=~is_given[..., None])
        elif not is_given.all():
            row: Array = np.unravel_index(is_given.argmin(), is_given.shape)
            setting = listing(parent.states[k] for parent, k in zip(parents, row, strict=True))
            raise InputError(f"The table of {name!r} has no row for ({setting}). Add one.")
        return checked(replace(node, table=table), parents)
