"""A sequence: a new cluster, some steps, and then the end of all faults."""

import copy
from contextlib import contextmanager, nullcontext
from functools import cache, lru_cache
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st

from tests.simulation import steps
from tests.simulation.edges import modelled_edges
from tests.simulation.errors import Violation
from tests.simulation.shortcuts import every_role, shortcuts
from tests.simulation.world import World


class Sequence(NamedTuple):
    percona: bool
    size: int
    binlogs: bool
    steps: tuple = ()

    def __str__(self):
        setup = ["percona" if self.percona else "bundled", str(self.size)]
        return f"{' '.join(setup)}{' binlogs' * self.binlogs}: {', '.join(self.steps)}"

    @classmethod
    def parse(cls, text):
        setup, _colon, listed = text.partition(":")
        image, size, *binlogs = setup.split()
        taken = tuple(filter(None, map(str.strip, listed.split(","))))
        return cls(image == "percona", int(size), bool(binlogs), taken)

    def then(self, *more):
        return self._replace(steps=(*self.steps, *more))


@contextmanager
def simulating(*, quick=True):
    world_after.cache_clear()
    with modelled_edges(), shortcuts() if quick else nullcontext():
        yield


@lru_cache(maxsize=300)
def world_after(sequence):
    """Shared, so copy it before a change."""
    if sequence.steps:
        world = copy.deepcopy(world_after(sequence._replace(steps=sequence.steps[:-1])))
        steps.take(world, sequence.steps[-1])
        return world
    world = World(percona=sequence.percona, size=sequence.size, binlogs=sequence.binlogs)
    with every_role():
        world.run_pass()
    steps.calm(world)
    steps.snapshot(world)
    return world


def violation_in(sequence):
    try:
        steps.calm(copy.deepcopy(world_after(sequence)))
    except Violation as violation:
        return violation
    return None


def shrink(sequence, invariant):
    """As few of its steps as still break the invariant."""

    def chosen(marks):
        return sequence._replace(
            steps=tuple(s for s, m in zip(sequence.steps, marks, strict=True) if m)
        )

    @cache
    def breaks(candidate):
        return getattr(violation_in(candidate), "invariant", None) == invariant

    # Zero leaves a step out. It is rare, so that the first draws are close to the whole.
    marks = st.tuples(*[st.sampled_from([0, *[1] * 30])] * len(sequence.steps))
    quiet = settings(
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=(Phase.generate, Phase.shrink),
    )
    return chosen(find(marks, lambda drawn: breaks(chosen(drawn)), settings=quiet))
