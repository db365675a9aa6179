"""Every learner and option on every UCI set, checked for answers that are plainly wrong."""

from collections import Counter

import mlref
from tests import sweep
from tests.shared import SHARED


def main(wanted=lambda name: True):
    sets = {
        path.name.partition(".")[0]: sweep.halves(mlref.read(path))
        for path in sorted((SHARED / "data" / "uci").glob("*.arff*"))
    }
    fits = Counter()
    print("\n| Model | Data | Fault |\n|---|---|---|")
    for name in filter(wanted, sweep.models()):
        found = {data: sweep.faults(name, *halves) for data, halves in sets.items()}
        for data, faults in found.items():
            fits["refused" if faults is None else "with a fault" if faults else "sound"] += 1
            for fault in faults or ():
                print(f"| {name} | {data} | {fault} |", flush=True)
        if all(faults is None for faults in found.values()):
            print(f"| {name} | all | refused |", flush=True)
    print(f"\nFits: {', '.join(f'{n:,} {outcome}' for outcome, n in fits.items())}.")
