"""The Bayesian Interchange Format (BIF), as written by JavaBayes, bnlearn, pgmpy and aGrUM."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlref.errors import InputError, listing, no_such
from mlref.files import FilePath, open_text, write_whole
from mlref.networks.graph import Graph
from mlref.networks.limits import MAX_IN_FILE
from mlref.networks.network import Network
from mlref.networks.node import (
    Node,
    check_cells,
    check_distinct,
    checked,
    configurations,
    row_of,
    table_shape,
)

_TOKEN = re.compile(
    r"""(?P<skip> [\s,]+ | //[^\n]* | /\*.*?\*/ )
    | (?P<quoted> "(?:[^"\\\n]|\\[^\n])*+" )
    | (?P<mark> [{}()\[\];|] )
    | (?P<word> (?:[^\s,{}()\[\];|"/] | /(?![/*]))++ )
    | (?P<unclosed> " | /\* )""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = "network variable probability property type discrete table default"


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
        kind = f"  type discrete [ {len(node.states)} ] {{ {_spelled(*node.states)} }};"
        lines += [f"variable {_spelled(node.name)} {{", kind, "}"]
    for node in network.nodes.values():
        given = f" | {_spelled(*node.parents)}" if node.parents else ""
        lines.append(f"probability ( {_spelled(node.name)}{given} ) {{")
        rows = node.table.reshape(-1, len(node.states)).tolist()
        labels = configurations([network[parent] for parent in node.parents])
        for states, row in zip(labels, rows, strict=True):
            label = f"({_spelled(*states)})" if states else "table"
            lines.append(f"  {label} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _spelled(*names: str) -> str:
    """Names with commas between, each in quotes if it could not be read back without."""
    return ", ".join(
        name
        if re.fullmatch(r"[\w.+<>=-]+", name) and name not in _KEYWORDS.split()
        else json.dumps(name, ensure_ascii=not name.isprintable())
        for name in names
    )


@dataclass
class _Block:
    """A `probability` block. A row is its line, its keyword or its states, and its numbers."""

    line: int
    parents: list[str]
    rows: list[tuple[int, str | list[str], list[float]]] = field(default_factory=list)


class _Reader:
    """Collects the blocks, which may come in any order, and then makes a node of each CPT."""

    def __init__(self, text: str, path: FilePath) -> None:
        self.path = path
        self.tokens = _Tokens(text)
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
        with self._at(line=False):  # a cycle too is refused before any CPT takes memory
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
        name = self.tokens.name()
        states = []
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
            line = self.tokens.line
            label = self.tokens.names(")") if word == "(" else word
            texts = self.tokens.names(";")
            try:
                block.rows.append((line, label, [float(text) for text in texts]))
            except ValueError as error:
                raise InputError(f"The CPT of {name!r} must hold numbers: {error}.") from None

    def _shape(self, name: str, block: _Block) -> tuple[int, ...]:
        """The shape of a block's CPT, if there is room for it beside the earlier ones."""
        self.tokens.line = block.line
        for member in [name, *block.parents]:
            if member not in self.variables:
                raise no_such("declared variable", member, self.variables)
        check_distinct(block.parents, f"the parents of {name!r}")
        shape = table_shape(name, [len(self.variables[x].states) for x in (*block.parents, name)])
        self.cells += math.prod(shape)
        check_cells(f"The CPTs up to {name!r}", self.cells, "Use fewer arcs.", MAX_IN_FILE)
        return shape

    def _node(self, name: str, block: _Block, shape: tuple[int, ...]) -> Node:
        node = replace(self.variables[name], parents=block.parents)
        parents = [self.variables[parent] for parent in block.parents]
        table = np.zeros(shape)
        is_given = np.zeros(shape[:-1], dtype=bool)
        default = None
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
            row = map(int, np.unravel_index(is_given.argmin(), is_given.shape))
            states = listing(parent.states[k] for parent, k in zip(parents, row, strict=True))
            raise InputError(f"The CPT of {name!r} has no row for ({states}). Add one.")
        return checked(replace(node, table=table), parents)


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


class _Tokens:
    """A cursor in the text of a file.

    Attributes:
        next: The token that comes next, once `start` has been called.
        line: The line that an error should name.
    """

    def __init__(self, text: str) -> None:
        self.line = 1
        self._rest = self._scan(text)

    def start(self) -> None:
        """Look at the first token."""
        self.next = next(self._rest)

    def _scan(self, text: str) -> Iterator[_Token]:
        line = 1
        for match in _TOKEN.finditer(text):
            if match.lastgroup == "unclosed":
                self.line = line
                raise InputError(f"The {match[0]} is never closed. Close it or remove it.")
            if match.lastgroup == "skip":
                line += match[0].count("\n")
            else:
                yield _Token(str(match.lastgroup), match[0], line)
        yield _Token("end", "", line)

    def _take(self, is_right: bool, wanted: str) -> str:
        """Move on by one token, which must be what is `wanted`."""
        token = self.next
        self.line = token.line
        if not is_right or token.kind == "end":
            found = repr(token.text[:40]) if token.text else "the end of the file"
            raise InputError(f"Expected {wanted}, but found {found}.")
        self.next = next(self._rest)
        return token.text

    def expect(self, *words: str) -> str:
        """Take one of these words or marks, in any letter case."""
        return self._take(self.next.text.lower() in words, " or ".join(map(repr, words))).lower()

    def name(self) -> str:
        """Take a name, without its quotes."""
        text = self._take(self.next.kind in ("word", "quoted"), "a name")
        try:
            return json.loads(text).encode().decode() if text[0] == '"' else text
        except ValueError:  # a backslash that escapes nothing is just a backslash
            return text[1:-1]

    def names(self, closing: str) -> list[str]:
        """Take names up to a closing mark, and that too."""
        names = []
        while self.next.kind in ("word", "quoted"):
            names.append(self.name())
        self.expect(closing)
        return names

    def statements(self, *keywords: str) -> Iterator[str]:
        """The first word of each statement between braces. Properties are skipped."""
        self.expect("{")
        while (word := self.expect(*keywords, "property", "}")) != "}":
            if word != "property":
                yield word
                continue
            while self._take(True, "';' after the property") != ";":
                pass
