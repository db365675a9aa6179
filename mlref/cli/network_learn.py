"""`mlref network learn`: find a network's arcs and tables from data."""

import csv
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from mlref import networks
from mlref.backend import use_backend
from mlref.cli.network_query import show
from mlref.cli.options import AsJson, Backend, Data, Explain, Option, option_group, reading_options
from mlref.cli.sources import check_outputs, locate
from mlref.cli.terminal import progress_bar
from mlref.data import read_table
from mlref.display.picture import GraphPicture
from mlref.display.safe import printable
from mlref.errors import InputError, listing, no_such
from mlref.files import file_type
from mlref.networks import ArcPosteriors, Graph, Knowledge, Network
from mlref.networks.cases import Cases, as_cases
from mlref.working import Step, Working, decimal

LEARNERS: dict[str, Callable[..., Any]] = {
    "hill-climb": networks.hill_climb,
    "k2": networks.k2,
    "ges": networks.ges,
    "rpdag": networks.rpdag_search,
    "pc": networks.pc,
    "structural-em": networks.structural_em,
    "order-mcmc": networks.order_mcmc,
}

search_options = option_group(
    "settings",
    score=Option(str, "bic, aic, k2 or bdeu.", "NAME"),
    sample_size=Option(float, "BDeu's equivalent sample size.", "X"),
    max_parents=Option(int, "The most parents of a variable.", "N"),
    tabu=Option(int, "hill-climb, structural-em: the length of the tabu list.", "N"),
    restarts=Option(int, "hill-climb, structural-em: how often to shake and climb again.", "N"),
    test=Option(str, "pc: mi or chi2.", "NAME"),
    alpha=Option(float, "pc: the significance level.", "X"),
    adjust=Option(
        bool,
        "pc: whether degrees of freedom leave out empty cells, as they do by default.",
        flags="--adjust/--no-adjust",
    ),
    max_given=Option(int, "pc: the largest set to test against.", "N"),
    steps=Option(int, "order-mcmc: each chain's steps after the burn-in.", "N"),
    burn_in=Option(int, "order-mcmc: each chain's steps that are thrown away.", "N"),
    chains=Option(int, "order-mcmc: how many chains to compare.", "N"),
    candidates=Option(int, "order-mcmc: how many possible parents a variable has.", "N"),
    max_rounds=Option(int, "structural-em: the most rounds.", "N"),
    random_state=Option(int, "The random seed.", "N", "--seed"),
)
knowledge_options = option_group(
    "known",
    roots=Option(list[str], "A variable with no parents. Repeat these for more.", "A", "--root"),
    leaves=Option(list[str], "A variable with no children.", "A", "--leaf"),
    causes=Option(list[str], "The arc from A to B.", "A,B", "--cause"),
    unlinked=Option(list[str], "No arc between A and B.", "A,B"),
    independent=Option(list[str], "A is independent of B given the rest.", "A,B[,C...]"),
    before=Option(list[str], "A comes before B.", "A,B"),
    order=Option(str, "All the variables, parents first.", "A,B,..."),
)


@reading_options
@knowledge_options
@search_options
def learn(
    data: Data,
    method: Annotated[str, typer.Option(help=", ".join(LEARNERS), metavar="NAME")] = "hill-climb",
    prior: Annotated[float, typer.Option(help="Pseudo-counts in each cell.", metavar="X")] = 0.0,
    save: Annotated[Path | None, typer.Option(help="Write a .bif file.", metavar="FILE")] = None,
    draw: Annotated[Path | None, typer.Option(help="Write a picture.", metavar="FILE")] = None,
    explain: Explain = False,
    backend: Backend = "numpy",
    as_json: AsJson = False,
    *,
    settings: dict[str, Any],
    known: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Learn a network's arcs and tables from data."""
    path, learner = locate(data), _learner(method, settings)
    check_outputs([save, draw], [path])
    if method == "order-mcmc" and (save or draw or prior):
        raise InputError("order-mcmc gives no one network. Leave out --save, --draw and --prior.")
    if save:
        file_type(save, ["bif"])
    if draw:
        GraphPicture.check(draw)
    if method not in ("pc", "order-mcmc"):
        settings["prior"] = prior
    knowledge, working = _knowledge(known), Working(f"{method} on {data}") if explain else None
    notes: list[str] = []
    with use_backend(backend), progress_bar():
        cases = as_cases(read_table(path, notes, **reading))
        result = learner(cases, knowledge=knowledge, working=working, **settings)
        steps, facts = _findings(result, cases)
        notes += result.notes if isinstance(result, ArcPosteriors) else filter(None, [result.note])
        if save:
            is_fitted = isinstance(result, Network)
            networks.write_bif(result if is_fitted else networks.fit(result, cases, prior), save)
    if draw:
        result.draw(draw)
    title = f"Learned from {len(cases):,} rows of {len(cases.names):,} variables"
    show(Working(title, [*notes, *steps]), facts | {"notes": notes}, working, as_json)


def _learner(method: str, settings: dict[str, Any]) -> Callable[..., Any]:
    if method not in LEARNERS:
        raise no_such("method", method, LEARNERS)
    if foreign := sorted(settings.keys() - inspect.signature(LEARNERS[method]).parameters.keys()):
        flags = [f"--{name.replace('random_state', 'seed').replace('_', '-')}" for name in foreign]
        raise InputError(f"{method} does not take {listing(flags)}. Leave that out.")
    return LEARNERS[method]


def _knowledge(known: dict[str, Any]) -> Knowledge:
    def names(text: str) -> list[str]:
        return [name.strip() for row in csv.reader([printable(text)]) for name in row]

    for form in known.keys() & {"causes", "unlinked", "before", "independent"}:
        for number, text in enumerate(known[form]):
            if len(found := names(text)) < 2 or (len(found) > 2 and form != "independent"):
                raise InputError(f"{text!r} must be two variables with a comma between, as A,B.")
            known[form][number] = (*found[:2], found[2:]) if form == "independent" else found
    return Knowledge(order=names(known.pop("order", "")), **known)


def _findings(result: Graph | ArcPosteriors, cases: Cases) -> tuple[list[Step], dict[str, Any]]:
    if isinstance(result, ArcPosteriors):
        arcs = [(*arc, p) for arc, p in result.probabilities.items()]
        checks = {"disagreement": result.disagreement, "unconsidered": sorted(result.unconsidered)}
        return [result.table()], {"arcs": arcs} | checks
    steps: list[Step] = [f"{x} → {y}" for x, y in result.arcs]
    steps += [f"{x} − {y} (direction unknown)" for x, y in result.edges]
    facts: dict[str, Any] = {"arcs": result.arcs, "edges": result.edges}
    steps = steps or ["No arcs: the variables look independent."]
    if isinstance(result, Network) and not cases.incomplete:
        facts["bic"] = networks.score(result, cases)
        steps.append(f"BIC {decimal(facts['bic'])}, with {result.n_parameters:,} parameters.")
    return steps, facts
