"""Networks on alarm, beside bnlearn (through `Rscript`) and pyAgrum, where they are installed.

Each side starts from data in memory, in its own form. mlref's times include its input checks and
encoding; the peers' leave out loading. bnlearn is timed inside R.
"""

import shutil
import subprocess
import tempfile
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from mlref import networks
from mlref.data import read_table
from tests.benchmarks.harness import print_head, print_row, side_by_side
from tests.shared import SHARED

FOLDER = SHARED / "data" / "networks"
ALARM, GAPPY = FOLDER / "alarm.bif", FOLDER / "alarm-5000-missing20.csv.gz"

R_SCRIPT = """
suppressMessages(library(bnlearn)); paths <- commandArgs(TRUE); net <- read.bif(paths[1])
if (length(paths) > 1) d <- read.csv(paths[2], colClasses = "factor")
times <- c()
while (length(times) < 4 && sum(times) < 5)
  times <- c(times, system.time(suppressWarnings({{ {call} }}))[["elapsed"]])
cat(median(if (length(times) > 1) times[-1] else times))
"""


def bnlearn(call, *data):
    """The seconds that an R expression takes, or None without R and bnlearn."""
    if not shutil.which("Rscript"):
        return None
    command = ["Rscript", "-", str(ALARM), *map(str, data)]
    result = subprocess.run(
        command, input=R_SCRIPT.format(call=call), capture_output=True, text=True
    )
    return None if result.returncode else float(result.stdout)


def row(work, ours, in_r=None, in_agrum=None):
    mine, *theirs = side_by_side(*filter(None, [ours, in_agrum]), rounds=3, patience=4)
    print_row(work, mine, in_r, theirs[0] if theirs else None)


def as_csv(table, path):
    pd.DataFrame({name: table[name] for name in table.names}).to_csv(path, index=False, na_rep="?")
    return path


class Agrum:
    """pyAgrum's side of each row, as a function to time."""

    def __init__(self, path=ALARM):
        self.gum = import_module("pyagrum")
        self.network = self.gum.loadBN(str(path))

    def learner(self, path):
        return self.gum.BNLearner(str(path), self.network, ["?"])

    def climb(self, path, score="BIC"):
        learner = self.learner(path)
        learner.useGreedyHillClimbing()
        getattr(learner, f"useScore{score}")()
        learner.useNoPrior()
        return learner.learnDAG

    def k2(self, path, order):
        learner = self.learner(path)
        learner.useK2([learner.idFromName(name) for name in order])
        learner.useScoreK2()
        learner.useNoPrior()
        return learner.learnDAG

    def sampled(self, method, target, evidence, samples):
        def run():
            engine = getattr(self.gum, method)(self.network)
            engine.setEvidence(evidence)
            engine.setEpsilon(1e-12)
            engine.setMinEpsilonRate(1e-12)
            engine.setMaxIter(samples)
            engine.posterior(target)

        return run

    def pc(self, path):
        learner = self.learner(path)
        learner.usePC()
        learner.useG2Test()
        return learner.learnPDAG

    def em(self, path):
        learner = self.learner(path)
        learner.useSmoothingPrior(1.0)
        learner.useEM(1e-4)
        learner.EMsetMaxIter(1)
        return partial(learner.learnParameters, self.network.dag())

    def queries(self, questions):
        def run(engine):
            for target, evidence in questions:
                engine.setEvidence(evidence)
                engine.setTargets({target})
                engine.posterior(target)

        kinds = self.gum.VariableElimination, self.gum.LazyPropagation
        runs = [partial(run, kind(self.network)) for kind in kinds]
        return runs[int(np.argmin(side_by_side(*runs, rounds=1)))]  # its faster engine

    def sample(self, n):
        return lambda: self.gum.BNDatabaseGenerator(self.network).drawSamples(n)


def questions(alarm, n=100):
    """A target and five observations each, taken from samples so that they are possible."""
    random = np.random.default_rng(0)
    for case in alarm.sample(n, random):
        target, *seen = random.choice(len(case), 6, replace=False)
        yield alarm.names[target], {alarm.names[x]: case[x] for x in seen}


def other_searches(alarm, agrum, folder):
    """No peer has GES, RPDAG search or order MCMC, so hill climbing is their yardstick."""
    for n in 1000, 20_000:
        table = alarm.sample(n, random_state=0)
        path, order = as_csv(table, Path(folder, "sample.csv")), list(alarm.order)
        row(
            f"K2, {n:,} rows",
            partial(networks.k2, table, order),
            None,
            agrum and agrum.k2(path, order),
        )
        peers = bnlearn("hc(d)", path), agrum and agrum.climb(path)
        for name, search in ("GES", networks.ges), ("RPDAG", networks.rpdag_search):
            row(f"{name}, beside hill climbing, {n:,} rows", partial(search, table), *peers)
        some = table.select(order[:12])
        peer = bnlearn("boot.strength(d, R = 100, algorithm = 'hc')", as_csv(some, path))
        work = f"order MCMC on 12 columns, beside 100 bootstraps, {n:,} rows"
        row(work, partial(networks.order_mcmc, some), peer)
    for n in 200, 2000:
        some = read_table(GAPPY)[:n].select(order[:12])
        peer = bnlearn("d[d == '?'] <- NA; structural.em(droplevels(d))", as_csv(some, path))
        row(f"structural EM on 12 columns, {n:,} rows", partial(networks.structural_em, some), peer)


def other_tables(has_agrum, folder):
    """Few rows, another score, and networks with more states or more variables."""
    for name, n in ("alarm", 1000), ("alarm", 20_000), ("insurance", 1000), ("win95pts", 5000):
        table = networks.read_bif(FOLDER / f"{name}.bif").sample(n, random_state=0)
        agrum = has_agrum and Agrum(FOLDER / f"{name}.bif")
        path, data = as_csv(table, Path(folder, "sample.csv")), f"{name}, {n:,} rows"
        for score in "BIC", "BDeu":
            ours = partial(networks.hill_climb, table, score.lower())
            row(f"climbing by {score}, {data}", ours, None, agrum and agrum.climb(path, score))
        ours = partial(networks.pc, table, adjust=False)
        row(f"PC-stable, {data}", ours, None, agrum and agrum.pc(path))


def confidence(alarm, folder):
    for n in 200, 20_000:
        table = alarm.sample(n, random_state=0)
        path = as_csv(table, Path(folder, "sample.csv"))
        peer = bnlearn("boot.strength(d, R = 20, algorithm = 'hc')", path)
        ours = partial(networks.bootstrap, table, samples=20)
        row(f"20 bootstraps of hill climbing, {n:,} rows", ours, peer)


def files(alarm, agrum, folder):
    """Alarm, and a network with a CPT of 65,536 cells. pyAgrum writes the Hugin file."""
    roots = [networks.Node(f"x{j}", ["a", "b"], [0.5, 0.5]) for j in range(15)]
    table = np.random.default_rng(0).dirichlet([1, 1], 2**15)
    child = networks.Node("y", ["a", "b"], table, [node.name for node in roots])
    xml, hugin = str(Path(folder, "a.bifxml")), str(Path(folder, "a.net"))
    for name, network in ("alarm", alarm), ("one large CPT", networks.Network([*roots, child])):
        networks.write(network, xml)
        theirs = agrum and agrum.gum.loadBN(xml)
        peer = agrum and partial(agrum.gum.saveBN, theirs, str(Path(folder, "b.bifxml")))
        row(f"writing XMLBIF, {name}", partial(networks.write, network, xml), None, peer)
        peer = agrum and partial(agrum.gum.loadBN, xml)
        row(f"reading XMLBIF, {name}", partial(networks.read, xml), None, peer)
        if agrum:
            agrum.gum.saveBN(theirs, hugin)
            peer = partial(agrum.gum.loadBN, hugin)
            row(f"reading Hugin's format, {name}", partial(networks.read, hugin), None, peer)


def approximate(alarm, agrum):
    """Gibbs and enumeration get less evidence: BP's ancestors are too many, and have zeros."""
    target, both, one = "HYPOVOLEMIA", {"BP": "LOW", "CVP": "HIGH"}, {"CVP": "HIGH"}
    methods = [
        ("likelihood weighting", "weighting", both, "WeightedSampling", "lw"),
        ("forward sampling", "forward", both, None, "ls"),  # pyAgrum counts only those kept
        ("Gibbs sampling", "gibbs", one, "GibbsSampling", None),
    ]
    in_r = {"lw": 'list(BP = "LOW", CVP = "HIGH")', "ls": 'BP == "LOW" & CVP == "HIGH"'}
    for name, method, evidence, engine, r in methods:
        for n in 1000, 100_000:
            call = f'cpquery(net, {target} == "TRUE", {in_r.get(r)}, method = "{r}", n = {n})'
            ours = partial(alarm.query, target, evidence, method, samples=n)
            peer = agrum and engine and agrum.sampled(engine, target, evidence, n)
            row(f"{name}, {n:,} samples", ours, r and bnlearn(call), peer)
    for size, evidence in (
        ("4", one),
        ("7", one | {"PCWP": "HIGH", "STROKEVOLUME": "LOW", "HISTORY": "TRUE"}),
    ):
        ours = partial(alarm.query, target, evidence, "enumeration")
        peer = agrum and agrum.queries([(target, evidence)])
        row(f"enumeration over {size} variables, beside an exact query", ours, None, peer)


def main():
    if not ALARM.exists():
        print("\nThe networks' benchmark needs alarm.bif in ../shared/data/networks.")
        return
    alarm, agrum = networks.read_bif(ALARM), Agrum() if find_spec("pyagrum") else None
    for peer, is_here in ("pyAgrum", agrum), ("bnlearn", bnlearn("1") is not None):
        if not is_here:
            print(f"\n{peer} is not installed, so its column is empty.")
    print_head("Work on alarm", "mlref, s", "bnlearn, s", "faster", "pyAgrum, s", "faster")
    with tempfile.TemporaryDirectory() as folder:
        for n in 20_000, 200_000:
            table = alarm.sample(n, random_state=0)
            path = as_csv(table, Path(folder, "sample.csv"))
            peers = bnlearn("hc(d)", path), agrum and agrum.climb(path)
            row(f"hill climbing, {n:,} rows", partial(networks.hill_climb, table), *peers)
            if n == 20_000:
                peers = bnlearn("pc.stable(d)", path), agrum and agrum.pc(path)
                pc = partial(networks.pc, table, adjust=False)  # the test that bnlearn makes
                row(f"PC-stable, {n:,} rows", pc, *peers)
        gappy = read_table(GAPPY)
        peer = agrum and agrum.em(as_csv(gappy, Path(folder, "gappy.csv")))
        once = partial(networks.em, alarm, gappy, 1.0, max_iterations=1)
        row("an EM iteration, 5,000 rows, 20% missing", once, None, peer)
        other_searches(alarm, agrum, folder)
        other_tables(agrum, folder)
        confidence(alarm, folder)
        files(alarm, agrum, folder)
    approximate(alarm, agrum)
    asked = list(questions(alarm))
    peer = agrum and agrum.queries(asked)
    row("100 exact queries", lambda: [alarm.query(*question) for question in asked], None, peer)
    peers = bnlearn("rbn(net, 1000000)"), agrum and agrum.sample(10**6)
    row("1,000,000 samples", partial(alarm.sample, 10**6), *peers)
