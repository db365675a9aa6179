"""The working of the PC algorithm: each test, and the reason for each direction."""

from collections.abc import Sequence
from typing import Any

from mlref.networks.independence import Independence
from mlref.networks.search import MOST_MOVES
from mlref.working import Figures, Working, decimal


class PCLog:
    """Writes into a working, or does nothing if there is none."""

    def __init__(self, working: Working | None, names: Sequence[str], alpha: float) -> None:
        self.working, self.names, self.alpha = working, names, alpha
        self.title = ""

    def tested(self, x: int, y: int, given: Sequence[int], result: Independence) -> None:
        """One test."""
        if self.working:
            pair, others = (self.names[x], self.names[y]), [self.names[z] for z in given]
            head = ["pair", "statistic", "df", "p", "link"]
            question = ", ".join(pair) + " | " * bool(given) + ", ".join(others)
            verdict = "removed" if result.pvalue > self.alpha else "kept"
            row = [question, decimal(result.statistic), f"{result.df}", f"{result.pvalue:.3g}"]
            self._add(f"Sets of {len(given)}", head, [*row, verdict], (*pair, others, result))

    def directed(self, x: int, y: int, reason: str) -> None:
        """One direction."""
        if self.working:
            arc = self.names[x], self.names[y]
            self._add("Directions", ["arc", "reason"], [" → ".join(arc), reason], arc)

    def stopped(self, size: int) -> str:
        """The note that sets of this size or more were not tried."""
        note = (
            f"No pair was tested against a set of more than {size - 1}, so some links may be "
            "indirect. To try larger sets, which takes much longer, raise max_given (--max-given)."
        )
        if self.working:
            self.working.steps.append(note)
        return note

    def v_structure(self, x: int, y: int, middle: int) -> str:
        """The reason for a v-structure."""
        return f"{self.names[x]} and {self.names[y]} were separated without {self.names[middle]}"

    def _add(self, title: str, head: list[str], row: list[str], record: Any) -> None:
        assert self.working
        if title != self.title:
            self.title = title
            self.rows: list[list[str]] = []
            self.records: list[Any] = []
            section = Working(title, [Figures(head, self.rows)], {"all": self.records})
            self.working.steps.append(section)
        self.records.append(record)
        if len(self.rows) < MOST_MOVES:
            self.rows.append(row)
        elif len(self.records) == MOST_MOVES + 1:
            self.working.sections[-1].steps.append('The rest are in this section\'s values["all"].')
