r"""The drift detection method, DDM (Gama, Medas, Castillo and Rodrigues, 2004, "Learning with drift
detection", SBIA).

A stream's *concept* is how the class depends on the attributes. While that stays the same, a
learner's error rate falls or levels out. So test the learner on each row, and watch the rate:

1. After $n$ tests, the error rate is $p$, with the standard deviation $s = \sqrt{p (1 - p) / n}$.
2. Remember the $p$ and $s$ at which $p + s$ was lowest, as $p_{\min}$ and $s_{\min}$.
3. If $p + s > p_{\min} + 2 s_{\min}$, give a *warning*.
4. If $p + s > p_{\min} + 3 s_{\min}$, that is *drift*. Forget everything, and start again.

`prequential.py` then replaces the model with one that has learned only the rows since the warning.

Our choices are those of the library river: nothing is said of the first 30 tests, and a level must
be passed, not just reached. If those tests were all right then $s = 0$, and one mistake is drift.
"""

import math
from dataclasses import dataclass
from typing import Literal

from mlref.errors import require
from mlref.working import Formula, Working, decimal

State = Literal["stable", "warning", "drift"]


@dataclass
class DDM:
    """Watches a model's mistakes, and says when they have become too common.

    Attributes:
        warning: How many standard deviations make a warning.
        drift: How many make drift.
        min_rows: How many tests pass before it says anything.

    Examples:
        >>> detector = DDM()
        >>> states = [detector.update(wrong) for wrong in ([1] + [0] * 9) * 10 + [1] * 10]
        >>> states.index("warning"), states.index("drift")
        (103, 106)
    """

    warning: float = 2.0
    drift: float = 3.0
    min_rows: int = 30

    def __post_init__(self) -> None:
        require("warning", self.warning, above=0)
        require("drift", self.drift, at_least=self.warning)
        require("min_rows", self.min_rows, at_least=0, whole=True)
        self._restart()

    def _restart(self) -> None:
        self.n = self.mistakes = 0
        self.p = self.s = 0.0
        self.p_min = self.s_min = math.inf
        self.state: State = "stable"

    def update(self, is_wrong: bool) -> State:
        """Take the result of one more test, and say `stable`, `warning` or `drift`."""
        if is_wrong not in (0, 1):
            require("is_wrong", is_wrong, at_least=0, at_most=1, whole=True)
        if self.state == "drift":
            self._restart()

        # Step 1.
        self.n += 1
        self.mistakes += bool(is_wrong)
        self.p = p = self.mistakes / self.n
        self.s = s = math.sqrt(p * (1 - p) / self.n)
        if self.n <= self.min_rows:
            return self.state

        # Step 2.
        if p + s <= self.p_min + self.s_min:
            self.p_min, self.s_min = p, s

        # Steps 3 and 4.
        if p + s > self.level(self.drift):
            self.state = "drift"
        elif p + s > self.level(self.warning):
            self.state = "warning"
        else:
            self.state = "stable"
        return self.state

    def level(self, deviations: float) -> float:
        """So many standard deviations above the error rate at its best."""
        return self.p_min + deviations * self.s_min

    def working(self) -> Working:
        """Why the last test left it in its state."""
        if self.n <= self.min_rows:
            return Working("Drift detection", [f"It waits for more than {self.min_rows} tests."])
        p, p_min, s_min = map(decimal, (self.p, self.p_min, self.s_min))
        steps = [
            Formula("p", [f"{self.mistakes}/{self.n}"], self.p),
            Formula("p + s", [f"{p} + √({p} × (1 − {p}) / {self.n})"], self.p + self.s),
        ]
        for name, k in ("warning level", self.warning), ("drift level", self.drift):
            steps.append(Formula(name, [f"{p_min} + {k:g} × {s_min}"], self.level(k)))
        return Working("Drift detection", [*steps, f"The state is {self.state}."])
