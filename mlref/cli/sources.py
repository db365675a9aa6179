"""Where data comes from, and saying how it was read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mlref import datasets
from mlref.cli.terminal import wrapped
from mlref.data import Dataset, read
from mlref.errors import InputError, no_such
from mlref.files import file_type

_MOST_NAMES = 12
_MOST_NOTES = 50


def locate(data: str) -> Path:
    """The file that `DATA` means: a path if there is one, and otherwise a bundled name."""
    path = Path(data)
    if path.exists() and not (path.is_dir() and data in datasets.names()):
        return path
    if data in datasets.names():
        return datasets.path(data)
    neighbours = (
        [str(file) for file in sorted(path.parent.glob("*.*"))[:1000]] if path.suffix else []
    )
    raise no_such("file or bundled data set", data, datasets.names() + neighbours)


def read_all(paths: list[Path], target: str | None, reading: dict[str, Any]) -> dict[str, Dataset]:
    """Each data set by its shortest clear name. Reading all first shows a mistake soon."""
    if twice := [path for path, n in Counter(p.resolve() for p in paths).items() if n > 1]:
        raise InputError(f"{twice[0].name} is named twice, and would count twice. Name it once.")
    stems = Counter(path.stem for path in paths)
    return {
        path.stem if stems[path.stem] == 1 else str(path): read(path, target, **reading)
        for path in paths
    }


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Before any work, refuse to write over an input or into a folder that is not there."""
    taken = {path.resolve() for path in inputs if path}
    taken |= {path.with_suffix(other) for path in taken if path.suffix in _C45 for other in _C45}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path} is already in use in this command. Choose another name.")
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(f"{path} cannot be written: name a file in a folder that exists.")
        taken.add(path.resolve())


def check_document(path: Path, types: Sequence[str]) -> None:
    """Before any work, make sure that a working could be saved in this file."""
    if file_type(path, types) == "pdf":
        from mlref.display.working_pdf import typst_library

        typst_library()


_C45 = (".names", ".data", ".test")


def summarise(data: Dataset) -> dict[str, Any]:
    """What was read, as plain values."""
    summary = Summary()
    summary.add(data)
    return summary.values()


class Summary:
    """What was read, added up over the chunks of a file."""

    def __init__(self) -> None:
        self.rows: Counter[str | None] = Counter()
        self.notes: list[str] = []
        self.missing: Any = 0
        self.weight, self.weighted = 0.0, False

    def add(self, data: Dataset) -> Dataset:
        """Count a chunk, and pass it on."""
        self.last = data
        self.rows.update(data.y.tolist())
        self.notes += data.notes
        self.missing += np.isnan(data.X.cells).sum(axis=0)
        self.weight += data.weights.sum()
        self.weighted |= data.X.weights is not None
        return data

    def values(self) -> dict[str, Any]:
        """The totals, as plain values."""
        data, rows, notes = self.last, self.rows, self.notes[:_MOST_NOTES]
        kinds: dict[str, list[str]] = {"numeric": [], "nominal": [], "date": []}
        for attribute in data.X.attributes:
            kinds[attribute.kind].append(attribute.name)
        if len(self.notes) > _MOST_NOTES:
            notes.append(f"And {len(self.notes) - _MOST_NOTES:,} more notes.")
        if rows[None]:
            notes.append(f"Rows with no class, which are not learned from: {rows[None]:,}.")
        if self.weighted:
            notes.append(f"The rows have weights, which add up to {self.weight:,g}.")
        return {
            "rows": rows.total(),
            "target": data.target,
            "classes": {label: rows[label] for label in data.classes},
            **kinds,
            "gaps": {
                name: n for name, n in zip(data.X.names, self.missing.tolist(), strict=True) if n
            },
            "notes": notes,
        }


def summary_text(source: str, summary: dict[str, Any]) -> str:
    """The summary in a few lines."""
    classes = _some([f"{label} {rows:,}" for label, rows in summary["classes"].items()])
    missing = _some([f"{name} {cells:,}" for name, cells in summary["gaps"].items()])
    facts = [("class", f"{summary['target']} ({classes})")]
    facts += [
        (kind, _some(summary[kind])) for kind in ("numeric", "date", "nominal") if summary[kind]
    ]
    facts += [("missing", f"{sum(summary['gaps'].values()):,} ({missing})" if missing else "none")]
    facts += [("note", note) for note in summary["notes"]]
    lines = [wrapped(text, f"  {name:9}", " " * 11) for name, text in facts]
    return "\n".join([wrapped(f"Read {summary['rows']:,} rows from {source}."), *lines])


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more


def list_datasets() -> None:
    """List the bundled data sets, with their sources."""
    for name in datasets.names():
        print(wrapped(datasets.credit(name), f"{name:19}", " " * 19))
