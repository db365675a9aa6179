"""`mlref predict`, and the predictions that `mlref fit` makes on request."""

import csv
import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from mlref import saving
from mlref.backend import Array, use_backend
from mlref.cli.options import AsJson, Backend, reading_options
from mlref.cli.sources import check_outputs, locate
from mlref.cli.terminal import progress_bar, wrapped
from mlref.data import Dataset, read
from mlref.display.text import printable, spreadsheet_cell
from mlref.estimator import Classifier
from mlref.files import check_ending, write_whole

Output = Annotated[
    Path | None, typer.Option(help="Write the predictions to this CSV file.", metavar="FILE")
]


@dataclass
class Predictions:
    """A model's answers for the rows of a file."""

    model: Classifier
    rows: Dataset
    predicted: Array
    probabilities: Array

    @classmethod
    def of(cls, model: Classifier, path: Path, **reading: Any) -> "Predictions":
        """Read a file as the model's training file was read, and classify its rows."""
        rows = read(path, like=model, **reading)
        return cls(model, rows, *model.predict_with_proba(rows.X))

    def as_json(self) -> dict[str, Any]:
        """The probabilities are in the order of the classes."""
        return {
            "classes": self.model.classes_.tolist(),
            "rows": self.rows.row_numbers.tolist(),
            "predicted": self.predicted.tolist(),
            "probabilities": self.probabilities.tolist(),
            "notes": self.rows.notes,
        }

    def as_csv(self) -> str:
        """A line for each row: its number, the class predicted, and each class's probability.

        A line of the file that is no row has an empty line, so the two can be pasted side by side.
        """
        classes = self.model.classes_.tolist()
        cell = {label: spreadsheet_cell(label) for label in classes}
        shares, codes = np.unique(self.probabilities.round(6), return_inverse=True)
        as_text = np.array([f"{share:g}" for share in shares.tolist()], dtype=object)
        columns = as_text[codes.reshape(self.probabilities.shape).T].tolist()
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["row", "predicted", *(printable(f"P({label})") for label in classes)])
        predicted = map(cell.get, self.predicted.tolist())
        numbers = self.rows.row_numbers.tolist()
        lines = dict(zip(numbers, zip(numbers, predicted, *columns, strict=True), strict=True))
        writer.writerows(lines.get(n, ()) for n in range(1, max(numbers, default=0) + 1))
        return text.getvalue()


@reading_options
def predict(
    model: Annotated[Path, typer.Argument(help="A file written by mlref fit --save.")],
    file: Annotated[str, typer.Argument(help="The rows to classify. A class column is optional.")],
    output: Output = None,
    backend: Backend = "numpy",
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Classify new rows with a saved model, and print the answers as CSV."""
    path = locate(file)
    check_outputs([output], [model, path])
    check_ending(output, "csv")
    with use_backend(backend), progress_bar():
        predictions = Predictions.of(saving.load(model), path, **reading)
    for line in [f"Read {len(predictions.predicted):,} rows from {file}.", *predictions.rows.notes]:
        print(wrapped(line), file=sys.stderr)
    if output:
        write_whole(output, predictions.as_csv())
    if as_json:
        print(json.dumps(predictions.as_json(), ensure_ascii=False))
    elif not output:
        print(predictions.as_csv(), end="")
