"""The words of the networks' workings, put round the values that the algorithms computed."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mlref.backend import Array
from mlref.networks.node import Evidence, Nodes, configurations
from mlref.working import (
    Figures,
    Formula,
    Step,
    Trace,
    Working,
    abridged,
    amount,
    decimal,
    from_log,
)

if TYPE_CHECKING:
    from mlref.networks.inference.elimination import Bucket, Factor
    from mlref.networks.network import Distribution, Explanation
    from mlref.networks.structure.bootstrap import ArcConfidence
    from mlref.networks.structure.order_mcmc import ArcPosteriors
    from mlref.networks.structure.pc import Direction, Independence, Question
    from mlref.networks.structure.search import Move, Search

MOST_ROWS = 32
"""How many rows of a factor or of a CPT are shown."""

MOST_LISTED = 200
"""How many moves, tests or arcs one section lists."""

_SAMPLING = {
    "forward": "Draw each variable from its CPT, parents first. A sample that contradicts the "
    "evidence gets weight 0.",
    "weighting": "Set the observed variables and draw the others, parents first. A sample's "
    "weight is the probability of the observed states given their parents.",
}

_MOVES = {  # the words for x and y, and those for each of the others
    "add": ("add {} → {}", " ← {}"),
    "insert": ("insert {} → {}", " ← {}"),
    "delete": ("delete {} → {}", ""),
    "reverse": ("reverse {} → {}", ""),
    "add edge": ("add {} − {}", ""),
    "delete edge": ("delete {} − {}", ", meeting at {}"),
}


def left_out(trace: Trace, names: Sequence[str]) -> None:
    """The variables that cannot matter to a query."""
    if names:
        trace.add(
            f"Leave out {abridged(names, ', ')}: a variable that is not asked about, not "
            "observed and not an ancestor of either sums to 1."
        )


def elimination(
    trace: Trace,
    nodes: Nodes,
    evidence: Evidence,
    factors: list[Factor],
    buckets: list[Bucket],
    rest: list[Factor],
    maximising: bool = False,
) -> None:
    """Each bucket's factors and result."""
    labels = _joint(trace, nodes, evidence, factors)
    for number, (variable, held, joint, result) in enumerate(buckets, 1):
        labels[result] = f"f{number}({', '.join(result.variables)})"
        logs = joint.along([variable, *result.variables])
        columns = {f"{variable} = {s}": logs[k] for k, s in enumerate(nodes[variable].states)}
        steps: list[Step] = [
            f"Multiply the factors that hold it: {abridged([labels[f] for f in held], ' × ')}. "
            f"The result is {labels[result]}.",
            *_factor_table(nodes, result.variables, columns | {f"f{number}": result.logs}),
        ]
        title = f"{'Maximise over' if maximising else 'Sum out'} {variable}"
        values = {"variables": result.variables, "factor": result.values}
        trace.add(Working(title, steps, values, folded=number > 6))
    trace.add(f"Multiply what is left: {abridged([labels[f] for f in rest], ' × ')}.")


def enumeration(
    trace: Trace,
    nodes: Nodes,
    evidence: Evidence,
    factors: list[Factor],
    joint: Factor,
    hidden: list[str],
) -> None:
    """The joint table."""
    _joint(trace, nodes, evidence, factors)
    trace.add(*_factor_table(nodes, joint.variables, {"product": joint.logs}))
    if hidden:
        trace.add(f"Add up the rows that differ only in {abridged(hidden, ', ')}.")


def weighted_samples(
    trace: Trace, nodes: Nodes, method: str, samples: dict[str, Array], logs: Array, shares: Array
) -> None:
    """Forward sampling or likelihood weighting, and the effective sample size."""
    trace.add(_SAMPLING[method], *_first_samples(nodes, samples, np.exp(logs)))
    trace.add(f"With these weights they are worth {1 / np.square(shares).sum():,.0f} equal ones.")


def gibbs_samples(
    trace: Trace, nodes: Nodes, samples: dict[str, Array], n: int, chains: int, burn_in: int
) -> None:
    """The chains, and their first samples."""
    trace.add(
        f"Redraw each unobserved variable in turn given its Markov blanket, in up to {chains} "
        f"chains. The first {burn_in} sweeps of each are thrown away.",
        *_first_samples(nodes, samples, np.ones(n)),
    )


def answer(
    trace: Trace, nodes: Nodes, evidence: Evidence, logs: Array, total: float, answer: Distribution
) -> None:
    """The division by the probability of the evidence."""
    steps = _factor_table(nodes, answer.targets, {"with the evidence": logs})
    divisor = from_log(total)
    steps.append(f"Divide by their sum, {divisor}, which is the probability of the evidence.")
    for (key, p), joint in zip(answer.items(), logs.ravel()[:MOST_ROWS], strict=False):
        states = key if isinstance(key, tuple) else (key,)
        event = ", ".join(map("{} = {}".format, answer.targets, states))
        given = " | evidence" if evidence else ""
        steps.append(Formula(f"P({event}{given})", [f"{from_log(joint)}/{divisor}"], p))
    trace.add(Working("The answer", steps, {"posterior": answer}))


def explanation(trace: Trace, best: Explanation, highest: float, total: float) -> None:
    """The states that were traced back."""
    division = f"{from_log(highest)}/{from_log(total)}"
    steps: list[Step] = [
        "Go back through the steps, taking the state that gave each maximum.",
        Figures(["variable", "state"], list(best.states.items())),
        Formula("P(these states | evidence)", [division], best.probability),
    ]
    trace.add(Working("The answer", steps, best._asdict()))


def counted(trace: Trace, nodes: Nodes, counts: Mapping[str, Array]) -> None:
    """Each variable's counts, beside its CPT."""
    for name, node in nodes.items():
        labels = itertools.islice(configurations([nodes[x] for x in node.parents]), MOST_ROWS)
        seen, cpt = (table.reshape(-1, len(node.states)) for table in (counts[name], node.table))
        rows = [
            [", ".join(states), *map(amount, seen[j]), *map(decimal, cpt[j])]
            for j, states in enumerate(labels)
        ]
        head = [", ".join(node.parents), *(f"{kind}({s})" for kind in "NP" for s in node.states)]
        values = {"counts": counts[name], "table": node.table}
        trace.add(Working(name, _first_rows(head, rows, len(cpt)), values))


def em(trace: Trace, log_likelihoods: list[float], is_settled: bool) -> None:
    """The rounds of EM."""
    rows = [[str(number), decimal(value)] for number, value in enumerate(log_likelihoods, 1)]
    table = Figures(["round", "log-likelihood before it"], rows)
    why = "The last round gained almost nothing." if is_settled else "That is the last allowed."
    trace.add(Working("EM", [table, why], {"log_likelihoods": log_likelihoods}))


def moves(
    trace: Trace,
    title: str,
    search: Search,
    start: Array,
    chosen: Sequence[Move],
    random_moves: Sequence[Move] = (),
) -> None:
    """One phase of a search: any random moves from the graph `start`, and then the chosen ones."""
    told = [(_move(search.names, move) + " at random", float(move.gain)) for move in random_moves]
    told += [(_move(search.names, move), float(move.gain)) for move in chosen]
    first = total = search.score(start)
    rows = []
    for words, gain in told[:MOST_LISTED]:
        total += gain
        rows.append([words, "+" * (gain > 1e-9) + decimal(round(gain, 8)), decimal(total)])
    name = getattr(search.formula.score, "__name__", search.formula.score)
    steps: list[Step] = [f"The {name} score starts at {decimal(first)}."]
    steps += _listed(["move", "change", "score"], rows, len(told), "moves")
    trace.add(Working(title, steps, {"start": first, "moves": told}))


def graph_found(trace: Trace, arcs: int, score: float) -> None:
    """The end of a search."""
    words = f"The graph has {arcs} arc{'s' * (arcs != 1)} and scores {decimal(score)}."
    trace.add(Working("The result", [words], {"score": score}))


def structural_round(
    trace: Trace, number: int, climb: list[Step], before: float, after: float, is_kept: bool
) -> None:
    """One round of structural EM."""
    verdict = (
        f"On what was really observed, the score goes from {decimal(before)} to {decimal(after)}. "
        f"{'Keep this graph' if is_kept else 'No better graph: stop'}."
    )
    values = {"observed": after, "kept": is_kept}
    trace.add(Working(f"Round {number}", [*climb, verdict], values, folded=number > 1))


def tests(
    trace: Trace,
    names: Sequence[str],
    size: int,
    results: Mapping[Question, Independence],
    alpha: float,
) -> None:
    """PC's tests against the sets of one size."""
    told = [(names[x], names[y], [names[z] for z in zs], r) for (x, zs, y), r in results.items()]
    rows = []
    for x, y, given, (statistic, df, pvalue) in told[:MOST_LISTED]:
        question = f"{x}, {y}{' | ' * bool(given)}{', '.join(given)}"
        verdict = "removed" if pvalue > alpha else "kept"
        rows.append([question, decimal(statistic), str(df), f"{pvalue:.3g}", verdict])
    if steps := _listed(["pair", "statistic", "df", "p", "link"], rows, len(told), "all"):
        trace.add(Working(f"Sets of {size}", steps, {"all": told}))


def directions(trace: Trace, names: Sequence[str], found: list[Direction], note: str) -> None:
    """The reason for each of PC's arcs, and what it left untried."""
    rows = []
    for x, y, reason in found[:MOST_LISTED]:
        if isinstance(reason, tuple):
            reason = f"{names[reason[0]]} and {names[reason[1]]} were separated without {names[y]}"
        rows.append([f"{names[x]} → {names[y]}", reason])
    if steps := _listed(["arc", "reason"], rows, len(found), "all"):
        trace.add(
            Working("Directions", steps, {"all": [(names[x], names[y]) for x, y, _ in found]})
        )
    if note:
        trace.add(note)


def chains(trace: Trace, logs: dict[int, list[float]], burn_in: int, result: ArcPosteriors) -> None:
    """The progress of the chains over orders, and the likeliest arcs."""
    head = ["step", *(f"chain {number + 1}" for number in range(len(logs[0])))]
    table = Figures(head, [[f"{step:,}", *map(decimal, row)] for step, row in logs.items()])
    rate = (
        f"After the burn-in of {burn_in:,} steps, {result.acceptance:.1%} of the steps changed "
        "the order."
    )
    trace.section("The chains", "Each figure is ln P(data | order).", table, rate)
    likely = result.table()
    trace.section("The arcs", Figures(likely.head, likely.rows[:MOST_LISTED]), *result.notes)


def resampled(trace: Trace, n: float, sizes: list[int], result: ArcConfidence) -> None:
    """The graph of each bootstrap sample, and how the graphs are counted."""
    m = len(sizes)
    drawn = f"Each of {m:,} samples draws {round(n):,} rows, with replacement."
    section = trace.section("The bootstrap samples", drawn)
    for number, (size, graph) in enumerate(zip(sizes[:MOST_ROWS], result.graphs, strict=False), 1):
        links = [*map(" → ".join, graph.arcs), *map(" − ".join, graph.edges)]
        found = abridged(links, ", ", MOST_ROWS) or "no links"
        section.add(f"Sample {number}, with {size:,} different rows: {found}.")
    if m > MOST_ROWS:
        section.add(f"{m - MOST_ROWS:,} more samples are not shown.")
    rows = []
    for x, y in result.links[:MOST_LISTED]:
        link, *ways = result.shares(x, y)
        counts = " + ".join(str(round(share * m)) for share in ways)
        rows.append([f"{x}, {y}", f"({counts}) / {m} = {decimal(link)}"])
    rule = "A link's confidence is the share of the graphs that have x → y, x ← y or x − y."
    table = _first_rows(["x, y", "confidence"], rows, len(result.links))
    trace.section("Counting the links", rule, *table)


def _joint(
    trace: Trace, nodes: Nodes, evidence: Evidence, factors: list[Factor]
) -> dict[Factor, str]:
    """State the product that a query starts from. Returns a label for each of its factors."""
    terms = {x: f"{x} = {nodes[x].states[place]}" for x, place in evidence.items()}
    labels = {}
    for node, factor in zip(nodes.values(), factors, strict=False):
        *parents, child = (terms.get(name, name) for name in node.family)
        labels[factor] = f"P({child}{' | ' * bool(parents)}{', '.join(parents)})"
    for factor in factors[len(nodes) :]:  # those of the targets that were observed
        labels[factor] = f"[{terms[factor.variables[0]]}]"
    trace.add(f"The joint probability is {abridged(list(labels.values()), ' × ')}.")
    return labels


def _factor_table(nodes: Nodes, variables: Sequence[str], logs: Mapping[str, Array]) -> list[Step]:
    labels = itertools.islice(configurations([nodes[x] for x in variables]), MOST_ROWS)
    columns = [column.ravel() for column in logs.values()]
    rows = [
        [*(states or [""]), *(from_log(column[j]) for column in columns)]
        for j, states in enumerate(labels)
    ]
    return _first_rows([*(variables or [""]), *logs], rows, len(columns[0]))


def _first_samples(nodes: Nodes, samples: dict[str, Array], weights: Array) -> list[Step]:
    rows = [
        [str(row + 1), *(nodes[x].states[samples[x][row]] for x in samples), f"{weight:.4g}"]
        for row, weight in enumerate(weights[:5])
    ]
    return [Figures(["sample", *samples, "weight"], rows), f"There are {len(weights):,} samples."]


def _move(names: Sequence[str], move: Move) -> str:
    words, for_another = _MOVES[move.kind]
    others = "".join(for_another.format(names[z]) for z in move.others)
    return words.format(names[move.x], names[move.y]) + others


def _first_rows(head: list[str], rows: list[list[str]], in_all: int) -> list[Step]:
    """A table, and how many of its rows are left out."""
    more = [f"{in_all - len(rows):,} more rows are not shown."] if in_all > len(rows) else []
    return [Figures(head, rows), *more]


def _listed(head: list[str], rows: list[list[str]], in_all: int, key: str) -> list[Step]:
    """A table unless it is empty, and where its other rows can be found."""
    more = [f'The rest are in this section\'s values["{key}"].'] if in_all > len(rows) else []
    return [Figures(head, rows), *more] if rows else []
