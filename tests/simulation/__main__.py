"""The long search, and the replay of one sequence. See docs/simulation.md."""

import argparse
import sys
import time
from collections import Counter, defaultdict
from contextlib import nullcontext
from functools import partial
from multiprocessing import get_context

from tests.simulation.search import EPISODE, FAULTS, run_episode
from tests.simulation.sequence import Sequence, shrink, simulating, violation_in
from tests.simulation.story import tell

_REPORT_SECONDS = 60


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--sequences", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=FAULTS)
    parser.add_argument("--shrink", type=int, default=3, help="failures of each invariant")
    parser.add_argument("--replay", type=Sequence.parse, help="a sequence as a failure prints it")
    options = parser.parse_args()
    with simulating():
        return tell(options.replay) if options.replay else search(options)


def search(options):
    started = reported = time.monotonic()
    counts, failures = Counter(), defaultdict(list)
    episodes = range(-(-options.sequences // EPISODE))
    work = partial(run_episode, options.seed, faults=options.faults)
    several = options.processes > 1
    with get_context("fork").Pool(options.processes) if several else nullcontext() as pool:
        for tally in (pool.imap if pool else map)(work, episodes):
            counts += tally.counts
            for failure in tally.failures:
                failures[failure.invariant].append(failure)
                print(f'{failure.message}\n  --replay "{failure.sequence}"', flush=True)
            if time.monotonic() > reported + _REPORT_SECONDS:
                reported = time.monotonic()
                print(_summary(counts, failures, reported - started), flush=True)
    print(_summary(counts, failures, time.monotonic() - started))
    print(
        "Steps:",
        ", ".join(f"{name} {n}" for name, n in counts.most_common() if name != "sequences"),
    )
    for invariant, found in failures.items():
        spread = found[:: max(1, len(found) // max(1, options.shrink))][: options.shrink]
        for short in dict.fromkeys(shrink(failure.sequence, invariant) for failure in spread):
            print(f'\nShrunk: {violation_in(short)}\n  --replay "{short}"', flush=True)
    return not failures


def _summary(counts, failures, seconds):
    failed = ", ".join(f"{len(found)} {invariant}" for invariant, found in failures.items())
    return f"{counts['sequences']} sequences in {seconds:.0f} s: {failed or 'no failure'}"


if __name__ == "__main__":
    sys.exit(not main())
