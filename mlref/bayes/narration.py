"""The workings of the Bayesian classifiers, worded from the values that they computed."""

from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.bayes.learner import BayesLearner, posterior, ruled_out
from mlref.data import Attribute, Header, Table
from mlref.data.table import value_text
from mlref.estimates import first_best, shares
from mlref.logs import log
from mlref.networks import Graph, Network
from mlref.networks.cases import cases_for
from mlref.networks.inference.propagation import ROW, blocks
from mlref.working import (
    Figures,
    Formula,
    Step,
    Trace,
    Working,
    abridged,
    amount,
    decimal,
    fraction,
    from_log,
)

if TYPE_CHECKING:
    from mlref.bayes.naive import NaiveBayes
    from mlref.bayes.network_classifier import NetworkLearner
    from mlref.bayes.semi_naive import Join, SemiNaiveBayes
    from mlref.bayes.tan import Multinet

MOST = 40
"""How many attributes, values or classes are told."""

MOST_IN_A_MATRIX = 12


# Phrases


def _more(total: int, what: str) -> list[Step]:
    return [f"{total - MOST:,} more {what} are not shown."] * (total > MOST)


def _classes(header: Header) -> list[str]:
    return [str(label) for label in header.classes]


def _condition(attribute: Attribute, cell: float) -> str:
    """Such as `outlook = sunny`, `humidity <= 82.5` or `humidity = 90`."""
    value = value_text(attribute, cell) if attribute.labels is None else attribute.labels[int(cell)]
    return f"{attribute.name} {value if value[:2] in ('<=', '> ') else '= ' + value}"


def _with_pseudo_counts(model: BayesLearner, counts: Array) -> Array | None:
    """Counts plus pseudo-counts, unless the model's `smooth` was changed and does not use those."""
    raised = counts + model.pseudo_counts(len(counts)) / len(counts)
    raised = raised if raised.any() else raised + 1
    return raised if (abs(shares(raised) - model.smooth(counts)) < 1e-12).all() else None


def _estimates(model: BayesLearner, counts: Array, places: Sequence[int]) -> list[str]:
    """Some of the probabilities that are made of some counts, as fractions if they can be."""
    if (raised := _with_pseudo_counts(model, counts)) is None:
        return [decimal(p) for p in model.smooth(counts).take(places)]
    return [fraction(part, raised.sum()) for part in raised.take(places)]


def _smoothing(model: BayesLearner) -> str:
    if _with_pseudo_counts(model, np.array([0.0, 1.0, 5.0])) is None:
        return "Counts become probabilities by this model's own smoothing."
    return {
        "laplace": f"Every count has {model.f:g} added to it (Laplace's estimate).",
        "frequency": "Each probability is a plain frequency.",
        "m-estimate": f"Each set of counts has m = {model.m:g} pseudo-counts, shared equally.",
    }.get(model.estimate, f"Every count has {model.pseudo_counts(1):g} added to it.")


def _prior_table(model: BayesLearner) -> Figures:
    head = ["", *_classes(model.fitted_header())]
    rows = ["rows", *map(amount, model.class_counts_)]
    return Figures(head, [rows, ["P(class)", *_prior_factor(model).texts]])


# The product for one row


class Factor(NamedTuple):
    """One line of a product: its name, its logarithm in each class, and how each is written."""

    name: str
    logs: Array
    texts: Sequence[str]


def _in_decimals(name: str, logs: Array) -> Factor:
    return Factor(name, logs, [from_log(value) for value in logs])


def _prior_factor(model: BayesLearner) -> Factor:
    texts = _estimates(model, model.class_counts_, range(len(model.prior_)))
    return Factor("prior", log(model.prior_), texts)


def _prediction(
    model: BayesLearner, cells: Array, factors: Sequence[Factor], notes: Sequence[Step]
) -> Working:
    """The factors, their product in each class, and Bayes' rule."""
    classes = _classes(model.header_)
    [logs] = model.log_joint(model.intervals_.apply(cells))
    is_out = ruled_out(logs[None], model.has_no_rows())[0] & (logs > -np.inf)
    counted = np.where(is_out, -np.inf, logs)
    [answer] = posterior(counted[None], model.prior_)

    steps: list[Step] = []
    if missing := [model.header_.attributes[j].name for j in np.flatnonzero(np.isnan(cells))]:
        steps.append(f"Missing, or with a value not seen in training: {abridged(missing, ', ')}.")
    body = [[factor.name, *factor.texts] for factor in factors[: MOST + 1]]
    table = Figures(["factor", *classes], [*body, ["product", *map(from_log, logs)]])
    steps += [*notes, table, *_more(len(factors) - 1, "factors")]
    if is_out.any():
        names = abridged([classes[c] for c in np.flatnonzero(is_out)], ", ")
        steps.append(f"A class with no training rows may not win, so these count as 0: {names}.")
    if counted.max() > -np.inf:
        products = [from_log(value) for value in counted]
        for c in np.sort(np.argsort(-answer, kind="stable")[:MOST]):
            share = f"{products[c]} / ({abridged(products, ' + ')})"
            steps.append(Formula(f"P({classes[c]} | row)", [share], answer[c]))
    else:
        steps.append("Every product is 0, so the answer is the prior.")
    steps.append(f"The prediction is {classes[first_best(answer)]}.")
    log_factors = {factor.name: factor.logs for factor in factors}
    values = {"probabilities": answer, "log_products": logs, "log_factors": log_factors}
    return Working("Classifying one row", steps, values)


# Naive Bayes


def naive_fit(trace: Trace, model: "NaiveBayes") -> None:
    """The counts, and the estimates made of them."""
    header = model.discretised_header()
    classes, densities = _classes(header), _densities(model)
    trace.add(
        _smoothing(model), Working("The prior", [_prior_table(model)], {"prior": model.prior_})
    )
    for j, attribute in enumerate(header.attributes[:MOST]):
        if attribute.labels is None:
            trace.section(attribute.name, Figures(["", *classes], densities[j]))
            continue
        counts, labels = model.counts_[j], attribute.labels[:MOST]
        estimates = [_estimates(model, row, range(len(labels))) for row in counts if labels]
        body = [
            [label, *map(amount, counts[:, v]), *(of_class[v] for of_class in estimates)]
            for v, label in enumerate(labels)
        ]
        table = Figures(["", *classes, *(f"P(· | {name})" for name in classes)], body)
        values = {"counts": counts, "probabilities": model.tables_.get(j, counts)}
        trace.add(Working(attribute.name, [table, *_more(counts.shape[1], "values")], values))
    trace.add(*_more(len(header.attributes), "attributes"))


def naive_model(model: "NaiveBayes") -> Working:
    """One table in Weka's layout, with a column for each class."""
    header = model.discretised_header()
    densities = _densities(model)
    blank = [""] * len(header.classes)
    body = [["prior", *map(decimal, model.prior_)]]
    for j, attribute in enumerate(header.attributes):
        labels = attribute.labels or ()
        rows = densities.get(j) or [
            [label, *map(decimal, model.tables_[j][:, v])] for v, label in enumerate(labels[:MOST])
        ]
        if len(labels) > MOST:
            rows.append([f"and {len(labels) - MOST:,} more", *blank])
        body += [[attribute.name, *blank], *(["  " + row[0], *row[1:]] for row in rows)]
    return Working(model.name, [Figures(["", *_classes(header)], body)])


def _densities(model: "NaiveBayes") -> dict[int, list[list[str]]]:
    """The lines that describe each numeric column."""
    numeric = [(j, a) for j, a in enumerate(model.intervals_.after) if a.labels is None]
    lines = {}
    for i, (j, attribute) in enumerate(numeric):
        lines[j] = [["rows", *map(amount, model.moments_.weight[:, i])]]
        if not (spread := model.normals_.spread[i]):
            lines[j].append(["never varies", *["left out"] * len(model.prior_)])
        elif bells := model.kernels_.get(j):
            widths = [
                _length(attribute, b.width(spread)) if len(b.values) else "pooled" for b in bells
            ]
            lines[j] += [["kernels", *(str(len(b.values)) for b in bells)], ["width", *widths]]
        else:
            means = model.normals_.mean[:, i].tolist()
            texts = [value_text(attribute, x) if attribute.is_date else f"{x:.6g}" for x in means]
            deviations = [_length(attribute, x) for x in model.normals_.deviation[:, i]]
            lines[j] += [["mean", *texts], ["deviation", *deviations]]
    return lines


def _length(attribute: Attribute, length: float) -> str:
    """A distance between two values. Dates are held in milliseconds."""
    return f"{length / 86_400_000:.4g} days" if attribute.is_date else f"{length:.4g}"


def naive_prediction(model: "NaiveBayes", cells: Array) -> Working:
    """Each factor is the model's likelihood of the row with its other values hidden."""
    [row] = model.intervals_.apply(cells)
    known = np.flatnonzero(~np.isnan(row))
    shown, rest = np.split(known, [MOST if len(known) <= MOST else MOST - 1])
    hidden = np.full((len(shown) + 1, len(row)), np.nan)
    hidden[np.arange(len(shown)), shown] = row[shown]
    hidden[-1, rest] = row[rest]
    *of_shown, of_rest = model.log_likelihood(hidden)

    factors = [_prior_factor(model)]
    for j, logs in zip(shown.tolist(), of_shown, strict=True):
        factor = _in_decimals(_condition(model.intervals_.after[j], float(row[j])), logs)
        if j in model.counts_:
            texts = [_estimates(model, counts, [int(row[j])])[0] for counts in model.counts_[j]]
            factor = factor._replace(texts=texts)
        factors.append(factor)
    if len(rest):
        factors.append(_in_decimals(f"the other {len(rest):,}", of_rest))
    notes = [_smoothing(model)]
    if any(j not in model.counts_ for j in known):
        notes.append(f"The factor of a number is its {model.numbers} density in the class.")
    return _prediction(model, cells, factors, notes)


# Semi-naive Bayes


def _part_name(model: "SemiNaiveBayes", part: int) -> str:
    values = sorted(model.parts_.values[part])
    return " and ".join(_condition(model.intervals_.after[j], value) for j, value in values)


def _part_table(model: "SemiNaiveBayes", parts: Sequence[int], given: Array) -> Figures:
    body = [
        [_part_name(model, part), amount(model.counts_[part].sum()), *map(decimal, given[part])]
        for part in parts
        if model.counts_[part].any()
    ]
    return Figures(["P(class | ·)", "rows", *_classes(model.header_)], body)


def semi_naive_fit(trace: Trace, model: "SemiNaiveBayes", joins: Sequence["Join"]) -> None:
    """Each join in the order made, with the difference, the rows and the reliability it had."""
    trace.add(_prior_table(model))
    given = model.given(model.counts_)
    for joined, join in enumerate(joins[:MOST], start=model.parts_.singles):
        epsilon, rows = decimal(join.epsilon), amount(join.rows)
        steps: list[Step] = [
            _part_table(model, [join.part, join.single, joined], given),
            f"Independence would be wrong by {epsilon}, in {rows} unjoined rows.",
            Formula("reliability", [f"1 − 1 / (4 × {epsilon}² × {rows})"], 1 - join.doubt),
        ]
        values = {"difference": join.epsilon, "rows": join.rows, "reliability": 1 - join.doubt}
        trace.add(Working(f"Join {_part_name(model, joined)}", steps, values))
    ending = f"No further join has a reliability of {model.min_reliability:g}."
    if len(joins) == model.max_joins:
        ending = f"The limit of {model.max_joins} joins is reached."
    trace.add(*_more(len(joins), "joins"), ending)


def semi_naive_model(model: "SemiNaiveBayes") -> Working:
    """The class probabilities given each joined value, and each single one."""
    steps: list[Step] = [_prior_table(model)]
    given = model.given_each_part()
    singles = range(model.parts_.singles)
    joined = range(len(singles), len(given))
    for title, parts in ("Joined values", joined), ("Single values", singles):
        table = _part_table(model, parts[:MOST], given) if parts else "There are none."
        steps.append(Working(title, [table, *_more(len(parts), "values")]))
    if len(joined) == model.max_joins > 0:
        steps.append(f"The search stopped at its limit, max_joins={model.max_joins}.")
    return Working(model.name, steps)


def semi_naive_prediction(model: "SemiNaiveBayes", cells: Array, parts: Sequence[int]) -> Working:
    """One factor for each part of the row."""
    logs = model.log_factors()
    factors = [_in_decimals(_part_name(model, part), logs[part]) for part in parts]
    note = "Each factor after the prior is P(class | its values) / P(class)."
    return _prediction(model, cells, [_prior_factor(model), *factors], [note])


# Trees and networks

_MARGINALISED = (
    "A missing value is marginalised: its line is the sum, over its values, of the product of all "
    "factors that hold it."
)


def tree(working: Working, graph: Graph, weights: Array) -> Working:
    """Write down the weight of every pair, if they are few, and the links in the order chosen."""
    working.values = {"information": weights}
    names = graph.names
    if 1 < len(names) <= MOST_IN_A_MATRIX:
        body = [
            [names[i], *map(decimal, weights[i, :i]), *[""] * (len(names) - 1 - i)]
            for i in range(1, len(names))
        ]
        working.steps.append(Figures(["bits", *names[:-1]], body))
    links = [
        [f"{a} → {b}", decimal(weights[names.index(a), names.index(b)])]
        for a, b in graph.arcs[:MOST]
    ]
    if links:
        working.steps.append("Each link in turn is the heaviest that reaches a new variable.")
        working.steps += [Figures(["link", "bits"], links), *_more(len(graph.arcs), "links")]
    else:
        working.steps.append("No variable tells anything about another, so there is no link.")
    return working


def tan_tree(trace: Trace, graph: Graph, weights: Array) -> None:
    """The one tree of all the classes."""
    trace.add(tree(Working("The tree, by mutual information given the class"), graph, weights))


def multinet_tree(trace: Trace, c: int, graph: Graph, weights: Array) -> None:
    """The tree of one class."""
    if c < MOST:
        trace.add(tree(Working(f"The tree for {trace.header.classes[c]}"), graph, weights))


def families(graphs: Mapping[str, Graph]) -> Figures:
    """Each variable's parents, with a column for each graph."""
    names = next(iter(graphs.values())).names
    body = [[name, *(", ".join(g.parents[name]) or "–" for g in graphs.values())] for name in names]
    return Figures(["", *graphs], body)


def tables(network: Network) -> list[Step]:
    """A section for each variable's CPT."""
    steps: list[Step] = []
    for node in islice(network.nodes.values(), MOST):
        parent_states = product(*(network[parent].states for parent in node.parents))
        rows = node.table.reshape(-1, len(node.states))
        body = [
            [", ".join(states), *map(decimal, row[:MOST])]
            for states, row in zip(parent_states, rows[:MOST], strict=False)
        ]
        table = Figures([", ".join(node.parents), *node.states[:MOST]], body)
        shown = [table, *_more(len(rows), "rows"), *_more(len(node.states), "values")]
        steps.append(Working(node.name, shown, {"table": node.table}, folded=True))
    return steps + _more(len(network.nodes), "tables")


def multinet_model(model: "Multinet") -> Working:
    """The prior, each attribute's parent in each class, and the CPTs."""
    trees = dict(zip(_classes(model.fitted_header())[:MOST], model.networks_, strict=False))
    parents = families({f"parent in {label}": graph for label, graph in trees.items()})
    cpts = [Working(label, tables(graph), folded=True) for label, graph in trees.items()]
    rest = _more(len(model.networks_), "classes")
    return Working(model.name, [_prior_table(model), parents, *cpts, *rest])


def _terms(network: Network, row: Table, keep: str | None) -> dict[str, Array]:
    """The factors that inference had left once the missing values were summed out, by variable."""
    [block] = blocks(network.nodes, cases_for(network.nodes, row), keep)
    factors = block.tables | {bucket.variable: bucket.result for bucket in block.buckets}
    return {
        name: f.given({ROW: 0}).logs
        for name, f in factors.items()
        if set(f.variables) <= {keep, ROW}
    }


def _shown(row: Table) -> dict[str, str]:
    """What the row says of each attribute that it has a value for."""
    values = zip(row.attributes, row.cells[0], strict=True)
    return {a.name: _condition(a, cell) for a, cell in values if not np.isnan(cell)}


def network_prediction(
    model: "NetworkLearner", cells: Array, row: Table, target: Attribute
) -> Working:
    """One factor for each variable's CPT."""
    network = model.network_
    shown = _shown(row) | {target.name: target.name}
    places = [network[target.name].place(label) for label in target.labels or ()]
    terms = _terms(network, row, target.name)
    factors = []
    for name in (name for name in network.order if name in terms):
        given = ", ".join(network.parents[name])
        title = f"{shown[name]}{given and ' | '}{given}" if name in shown else f"sum over {name}"
        logs = np.broadcast_to(terms[name], len(network[target.name].states))
        factors.append(_in_decimals(title, logs[places]))
    is_complete = set(network.names) <= set(shown)
    return _prediction(model, cells, factors, [] if is_complete else [_MARGINALISED])


def multinet_prediction(model: "Multinet", cells: Array, row: Table) -> Working:
    """One factor for each attribute, whose parent may differ from class to class."""
    shown = _shown(row)
    terms = [_terms(network, row, None) for network in model.networks_]
    factors = [_prior_factor(model)]
    for name in row.names:
        logs = np.array([of_class.get(name, 0.0) for of_class in terms])
        texts = []
        for value, of_class, network in zip(logs, terms, model.networks_, strict=True):
            given = [f" given {parent}" for parent in network.parents[name] if name in shown]
            texts.append(from_log(value) + "".join(given) if name in of_class else "in a sum")
        factors.append(Factor(shown.get(name, f"sum over {name}"), logs, texts))
    is_complete = len(shown) == len(row.names)
    return _prediction(model, cells, factors, [] if is_complete else [_MARGINALISED])
