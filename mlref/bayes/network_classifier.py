"""A classifier on any Bayesian network (Friedman, Geiger and Goldszmidt, 1997).

The class is one variable among the others, and a prediction is its posterior. The graph may be
given, or found by a search. A search explains all the variables, not the class in particular, and
may cut a useful attribute off from it. So by default it keeps naive Bayes's arcs and only adds to
them, which the paper calls *augmenting*.

Our choice: for the search alone, a gap is filled with its column's commonest value.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.bayes.graphical import NetworkLearner, with_class
from mlref.bayes.narration.phrases import section
from mlref.data import Examples
from mlref.errors import InputError, no_such, require
from mlref.networks import Graph, Knowledge, Network, hill_climb, k2, read_bif
from mlref.networks.cases import GAP, Cases
from mlref.working import Step, Working

SEARCHES: dict[str, Any] = {
    "hill-climb": hill_climb,
    "tabu": partial(hill_climb, tabu=10),
    "k2": k2,
}


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkClassifier(NetworkLearner):
    """Classifies by inference in a given or a learned network.

    Attributes:
        structure: A search: `"hill-climb"`, `"tabu"`, or `"k2"`, whose order is the class and then
            the columns. Or a graph: a list of arcs, a `Graph` or a `Network` from
            `mlref.networks`, or the path of a `.bif` file. Its variables are named as the columns
            and the class are, and columns that it lacks are ignored.
        criterion: The search's score: `"bic"`, `"aic"`, `"k2"` or `"bdeu"`.
        augment: Whether the search must make the class a parent of every attribute.
        max_parents: The most parents that the search may give a variable, the class included.
        keep_tables: Whether to use a given network's own probabilities, instead of counting. It
            may then have variables that the data lacks, which are summed out.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> model = NetworkClassifier(structure=[("outlook", "play")], estimate="frequency")
        >>> model.fit(weather.X, weather.y).predict_proba([["sunny", "hot", "high", "true"]])
        array([[0.6, 0.4]])
    """

    structure: Any = "hill-climb"
    criterion: str = "bic"
    augment: bool = True
    max_parents: int = 3
    keep_tables: bool = False

    name = "Bayesian network classifier"

    def _network(self, training: Examples, cases: Cases, steps: list[Step] | None) -> Network:
        cases = with_class(training.header, cases, training.y)
        given = self._given(cases)
        if self.keep_tables:
            return self._kept(given, training)
        graph = given or self._search(without_gaps(cases), section(steps, "The search"))
        if absent := [name for name in graph.names if name not in cases.names]:
            raise no_such("column for the graph's variable", absent[0], cases.names)
        return self._with_tables(graph.directed(), cases)

    def _has_no_rows(self) -> Array:
        """Tables that were given know every class, whatever the training rows were."""
        return super()._has_no_rows() & (not self.keep_tables)

    def _given(self, cases: Cases) -> Graph | None:
        """The graph in `structure`, unless that names a search."""
        structure, target = self.structure, cases.names[-1]
        if isinstance(structure, str) and structure in SEARCHES:
            return None
        if isinstance(structure, list | tuple):
            structure = Graph(cases.names, structure)
        elif not isinstance(structure, Graph):
            if not str(structure).lower().endswith(".bif"):
                raise no_such("structure", structure, [*SEARCHES, "FILE.bif"])
            structure = read_bif(structure)
        if target not in structure.names:
            raise InputError(
                f"The graph has no variable for the class, {target!r}. Give the class column, "
                "or the series y, the name of one of its variables."
            )
        return structure

    def _search(self, cases: Cases, working: Working | None) -> Graph:
        require("max_parents", self.max_parents, at_least=1, whole=True)
        *attributes, target = cases.names
        knowledge = Knowledge(
            causes=[(target, name) for name in attributes] if self.augment else [],
            order=[target, *attributes] if self.structure == "k2" else [],
        )
        options = {"max_parents": self.max_parents, "knowledge": knowledge, "working": working}
        return SEARCHES[self.structure](cases, score=self.criterion, **options)

    def _kept(self, given: Graph | None, training: Examples) -> Network:
        if not isinstance(given, Network):
            raise InputError("keep_tables needs a structure with tables: a Network or a .bif file.")
        for j in self.intervals_.cuts:
            if (name := training.header.attributes[j].name) in given:
                raise InputError(
                    f"Column {name!r} is numeric, but the network's tables need its states. "
                    "Name it with --nominal (nominal= in Python)."
                )
        return given


def without_gaps(cases: Cases) -> Cases:
    """The cases, with each gap filled by its variable's commonest state."""
    if not cases.gappy:
        return cases
    commonest = [cases.count([v]).argmax() for v in range(len(cases.names))]
    filling = np.array(commonest, dtype=cases.codes.dtype)[:, None]
    return replace(cases, codes=np.where(cases.codes == GAP, filling, cases.codes))
