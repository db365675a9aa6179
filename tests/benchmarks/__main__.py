"""Run benchmarks from the clone: `python -m tests.benchmarks [SUITE ...]`."""

import argparse
from importlib import import_module

from tests.benchmarks.harness import machine

SUITES = [
    "trees",
    "fastest",
    "files",
    "commands",
    "pruning",
    "evaluation",
    "bayes",
    "networks",
    "variants",
    "rules",
    "fuzzy",
    "soft",
]
SUITES += [
    "fuzzy_accuracy",
    "fuzzy_rules",
    "streams",
    "preparing",
    "constructing",
    "scaling",
    "linear",
]
SUITES += [
    "combining",
    "forest",
    "criteria",
    "nearest_rules",
    "large_tables",
    "corners",
    "sweep",
    "lab",
    "gpu",
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}")
suites = parser.parse_args().suites or [suite for suite in SUITES if suite not in ("lab", "gpu")]
if unknown := set(suites) - set(SUITES):
    parser.error(f"there is no suite {unknown.pop()!r}")

print(machine())
for suite in suites:
    import_module(f"tests.benchmarks.{suite}").main()
