"""The working of a query, written from the factors and samples that were really computed."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from mlref.backend import Array
from mlref.networks.distribution import Distribution, Explanation
from mlref.networks.elimination import Bucket
from mlref.networks.factor import Factor
from mlref.networks.gibbs import Schedule
from mlref.networks.node import Nodes, settings
from mlref.working import Figures, Formula, Step, Working, abridged, from_log

MOST_ROWS = 32
"""How many rows of a factor are shown."""

_SAMPLING = {
    "forward": "Draw each variable from its table, parents first. A sample that contradicts the "
    "evidence gets weight 0.",
    "weighting": "Set the observed variables and draw the others, parents first. A sample's "
    "weight is the probability of the observed states given their parents.",
    "gibbs": "Redraw each unobserved variable in turn given its Markov blanket, in up to "
    "{chains} chains. The first {burn_in} sweeps of each are thrown away.",
}


class QueryLog:
    """Writes the steps of one query into a working."""

    def __init__(
        self, working: Working, nodes: Nodes, evidence: Mapping[str, int], dropped: Sequence[str]
    ) -> None:
        self.steps, self.nodes = working.steps, nodes
        self.terms = {x: f"{x} = {nodes[x].states[place]}" for x, place in evidence.items()}
        self.labels: dict[Factor, str] = {}
        if dropped:
            self.steps.append(
                f"Leave out {abridged(dropped, ', ')}: a variable that is not asked about, not "
                "observed and not an ancestor of either sums to 1."
            )

    def elimination(
        self, factors: list[Factor], buckets: list[Bucket], rest: list[Factor], verb: str
    ) -> None:
        """Each bucket's factors and result."""
        self._start(factors)
        for number, (variable, held, joint, result) in enumerate(buckets, 1):
            self.labels[result] = f"f{number}({', '.join(result.variables)})"
            axes = (*result.variables, variable)
            logs = joint.along(axes).reshape(-1, len(self.nodes[variable].states))
            columns = {
                f"{variable} = {state}": column
                for state, column in zip(self.nodes[variable].states, logs.T, strict=True)
            }
            steps: list[Step] = [
                f"Multiply the factors that hold it: {self._product(held)}. "
                f"The result is {self.labels[result]}.",
                *self._table(result.variables, {**columns, f"f{number}": result.logs}),
            ]
            values = {"variables": result.variables, "factor": result.values}
            self.steps.append(Working(f"{verb} {variable}", steps, values, folded=number > 6))
        self.steps.append(f"Multiply what is left: {self._product(rest)}.")

    def enumeration(self, factors: list[Factor], joint: Factor, hidden: list[str]) -> None:
        """The joint table."""
        self._start(factors)
        self.steps += self._table(joint.variables, {"product": joint.logs})
        if hidden:
            self.steps.append(f"Add up the rows that differ only in {abridged(hidden, ', ')}.")

    def samples(
        self,
        method: str,
        sample: dict[str, Array],
        weights: Array,
        shares: Array,
        schedule: Schedule,
    ) -> None:
        """The first few samples."""
        rows = [
            [str(row + 1), *(self.nodes[x].states[sample[x][row]] for x in sample), f"{weight:.4g}"]
            for row, weight in enumerate(weights[:5])
        ]
        words = _SAMPLING[method].format(**schedule._asdict())
        self.steps += [words, Figures(["sample", *sample, "weight"], rows)]
        self.steps.append(f"There are {len(weights):,} samples.")
        if method != "gibbs":
            worth = 1 / np.square(shares).sum()
            self.steps.append(f"With these weights they are worth {worth:,.0f} equal ones.")

    def answer(self, logs: Array, answer: Distribution) -> None:
        """The division by the probability of the evidence."""
        steps = self._table(answer.targets, {"with the evidence": logs})
        total = from_log(np.logaddexp.reduce(logs.ravel()))
        steps.append(f"Divide by their sum, {total}, which is the probability of the evidence.")
        for (key, p), joint in zip(answer.items(), logs.ravel()[:MOST_ROWS], strict=False):
            states = key if isinstance(key, tuple) else (key,)
            event = ", ".join(map("{} = {}".format, answer.targets, states))
            given = " | evidence" if self.terms else ""
            steps.append(Formula(f"P({event}{given})", [f"{from_log(joint)}/{total}"], p))
        self.steps.append(Working("The answer", steps, {"posterior": answer}))

    def explanation(self, explanation: Explanation, highest: float, total: float) -> None:
        """The states that were traced back."""
        steps: list[Step] = [
            "Go back through the steps, taking the state that gave each maximum.",
            Figures(["variable", "state"], list(explanation.states.items())),
            Formula(
                "P(these states | evidence)",
                [f"{from_log(highest)}/{from_log(total)}"],
                explanation.probability,
            ),
        ]
        self.steps.append(Working("The answer", steps, explanation._asdict()))

    def _start(self, factors: list[Factor]) -> None:
        for node, factor in zip(self.nodes.values(), factors, strict=False):
            *parents, child = (self.terms.get(name, name) for name in node.family)
            self.labels[factor] = f"P({child}{' | ' * bool(parents)}{', '.join(parents)})"
        for factor in factors[len(self.nodes) :]:
            self.labels[factor] = f"[{self.terms[factor.variables[0]]}]"
        self.steps.append(f"The joint probability is {self._product(factors)}.")

    def _product(self, factors: list[Factor]) -> str:
        return abridged([self.labels[factor] for factor in factors], " × ")

    def _table(self, variables: Sequence[str], columns: Mapping[str, Array]) -> list[Step]:
        labels = itertools.islice(settings([self.nodes[x] for x in variables]), MOST_ROWS)
        numbers = [column.ravel() for column in columns.values()]
        rows = [
            [*(setting or [""]), *map(from_log, logs)]
            for setting, *logs in zip(labels, *numbers, strict=False)
        ]
        more = len(numbers[0]) - len(rows)
        table = Figures([*(variables or [""]), *columns], rows)
        return [table, f"{more:,} more rows are not shown."] if more else [table]
