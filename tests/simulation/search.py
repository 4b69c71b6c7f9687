"""The seeded search. It goes in episodes, each with one cluster and a few kinds of fault.

A new sequence is an earlier one of its episode with a few more steps, so it starts from a copy of
that world. Each is judged to its own end, and none is counted twice in an episode.
"""

import copy
from collections import Counter
from random import Random
from typing import NamedTuple

from tests.simulation import steps
from tests.simulation.errors import Unmodelled, Violation
from tests.simulation.sequence import Sequence, world_after
from tests.simulation.volume import TABLES, saved_state

EPISODE = 25
FAULTS = sorted({kind.group for kind in steps.KINDS.values()} - {"time", "writes"})
_LONGEST = 24
_BACKED_UP = ("write", "back_up", "calm", "snapshot", "write", "idle")
# Few losses can happen while all copies are alike, so episodes often begin where they differ.
_OPENINGS = {
    "outages": ("write", "node_down 0", "write", "nodes_up"),
    "lag": ("write", "desync 0", "write"),
    "scaling": ("write", "scale 1", "calm", "write"),
}


class Failure(NamedTuple):
    sequence: Sequence
    invariant: str
    message: str


class Tally(NamedTuple):
    failures: list
    # Sequences, and how often each kind of step was taken.
    counts: Counter


def run_episode(seed, number, faults=FAULTS):
    random = Random(f"{seed} {number}")
    groups = {"writes", *random.sample(faults, min(len(faults), random.choice((2, 2, 3, 3, 4))))}
    start = _draw_start(random, groups)
    pool, states, tried = [(start, world_after(start))], set(), set()
    tally = Tally([], Counter())
    while len(tried) < EPISODE:
        sequence, world = pool[-1] if random.random() < 0.5 else random.choice(pool)
        world, reached = copy.deepcopy(world), []
        try:
            for step in _draw_steps(random, world, groups):
                sequence = sequence.then(step)
                steps.take(world, step)
            if sequence in tried:
                continue
            reached.append((sequence, world))
            reached.insert(random.random() < 0.25, (sequence.then("calm"), copy.deepcopy(world)))
            steps.calm(next(twin for _sequence, twin in reached if twin is not world))
        except Violation as violation:
            tally.failures.append(Failure(sequence, violation.invariant, str(violation)))
            reached = []
        except (Exception, Unmodelled) as error:
            raise RuntimeError(f'in --replay "{sequence}"') from error
        tried.add(sequence)
        tally.counts.update(step.split()[0] for step in sequence.steps)
        for entry in reached:
            if (state := _state_of(entry[1])) not in states and len(entry[0].steps) < _LONGEST:
                states.add(state)
                pool.append(entry)
    tally.counts["sequences"] = len(tried)
    return tally


def _draw_start(random, groups):
    percona = random.random() < 0.5
    if "backups" in groups:
        return Sequence(percona, random.choice((1, 1, 3)), True, _BACKED_UP)
    openings = [opening for group, opening in _OPENINGS.items() if group in groups]
    if openings and random.random() < 0.6:
        return Sequence(percona, random.choice((2, 3, 3)), False, random.choice(openings))
    return Sequence(percona, random.choice((1, 2, 3, 3, 3)), False, ("write",))


def _draw_steps(random, world, groups):
    """One or two events. Each is drawn only when the last step has been taken."""
    for _event in range(random.choice((1, 1, 2))):
        yield _draw(random, world, groups)
        if random.random() < 0.7:
            yield _draw(random, world, {"time"})
        if steps.advises_override(world) and random.random() < 0.5:
            yield "accept_loss"
            yield _draw(random, world, {"time"})
        if world.writable() and random.random() < 0.5:
            yield "write"


def _draw(random, world, groups):
    kinds = {n: k for n, k in steps.KINDS.items() if k.group in groups and k.applies(world)}
    kinds = kinds or {"wait": steps.KINDS["wait"]}
    [name] = random.choices(list(kinds), [kind.weight for kind in kinds.values()])
    return " ".join([name, *map(str, random.choice(kinds[name].arguments))])


def _state_of(world):
    """Coarse: two worlds with the same state are not both worth going on from."""
    members = []
    for ordinal in range(3):
        box, files = steps.box_of(world, ordinal), steps.files_of(world, ordinal) or {}
        server, data, saved = box and box.server, files.get(TABLES), saved_state(files)
        members += [
            box and (box.turn, box.is_running, box.cut_off),
            server and (server.state, server.lagging, server.desynced, len(server.variables)),
            data and (data.uuid, bool(world.ledger.owed & ~data.rows)),
            saved and (saved.uuid, saved.seqno < 0, saved.safe_to_bootstrap),
        ]
    requests = [
        (request.get("status", {}).get("state"), request.get("status", {}).get("comments"))
        for kind in (steps.BACKUP, steps.RESTORE)
        for request in world.api.all(kind)
    ]
    ledger = world.ledger
    rows = (ledger.owed & ~ledger.seen, ledger.abandoned, ledger.destroyed, ledger.accepted)
    faults = [sorted(members) for members in vars(world.faults).values()]
    return repr((members, requests, [*map(bool, rows)], faults, world.spec, bool(world.advice)))
