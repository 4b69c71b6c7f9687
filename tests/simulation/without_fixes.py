"""Safeguards that once were missing, each with a way to take it out again.

The search has to find the loss that each one prevents, or it would not find the next.
"""

from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import patch

from ansible_collections.pxc.k8s.plugins.module_utils._core import members
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import Phase
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs import rollback
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage import founding, keeping
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage import record as history
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions import histories
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.script_texts import GUARD
from ansible_collections.pxc.k8s.plugins.module_utils._features.members.decisions import scaling
from ansible_collections.pxc.k8s.plugins.module_utils._features.recovery.script_texts import (
    SIGNAL,
    SIGNAL_ANEW,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions import (
    history as restore_history,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions import (
    proof,
    survey,
)

from tests.simulation.edges import replace_everywhere


class Safeguard(NamedTuple):
    # Yields pairs of a real thing and its careless substitute.
    careless: Callable
    # The kinds of fault that the search draws from.
    faults: tuple


SAFEGUARDS = {}
# A position that is kept fresh is a second line of defence against some of these.
_STALE_POSITION = (histories.Lineage.advanced, lambda record, _position, _now: record)


def safeguard(*faults):
    def register(careless):
        SAFEGUARDS[careless.__name__] = Safeguard(careless, faults)
        return careless

    return register


@contextmanager
def taken_out(name):
    with ExitStack() as stack:
        for real, substitute in SAFEGUARDS[name].careless():
            if real is histories.Lineage.advanced:
                stack.enter_context(patch.object(histories.Lineage, "advanced", substitute))
            else:
                replace_everywhere(stack, real, substitute)
        yield


@safeguard("backups", "crashes")
def a_replay_must_reach_its_target():
    checks = (restore_history.beyond_history, survey.successor_in, survey.shortfall)
    for check in (*checks, proof.missing):
        yield check, lambda *_facts: ""


@safeguard("backups", "snapshots")
def an_accepted_loss_begins_a_new_history():
    after_serving = histories.after_serving

    def going_back(record, position, now):
        if record.opening and record.opening.loss and record.continues(position):
            older = replace(record.current, reached=position.seqno)
            return replace(record.with_current(older), opening=None)
        return after_serving(record, position, now)

    yield SIGNAL_ANEW, SIGNAL
    yield after_serving, going_back
    yield rollback.note_rollback, lambda _ctx, _collector: None


@safeguard("outages", "pausing", "volumes")
def tables_without_a_state_start_no_cluster():
    script = GUARD
    assert "|| mark_unsafe" in script
    yield script, script.replace("|| mark_unsafe", "|| true")


@safeguard("outages", "volumes")
def a_pending_claim_is_waited_for():
    yield _accounting_for(lambda member: member.has_volume or not member.claim)


@safeguard("crashes", "lag", "scaling")
def a_donor_is_not_synced():
    safe_replicas, with_members = scaling.safe_replicas, keeping._with_members

    def trusting(found):
        return [replace(m, phase=Phase.SYNCED) if m.phase == Phase.DONOR else m for m in found]

    def shrinking(ctx, record, found):
        return with_members(ctx, replace(record, members=min(record.members, len(found))), found)

    yield (
        safe_replicas,
        lambda found, *rest, **sizes: safe_replicas(trusting(found), *rest, **sizes),
    )
    yield with_members, shrinking
    yield _STALE_POSITION


@safeguard("scaling", "volumes")
def a_lost_volume_counts_as_newer():
    yield _accounting_for(lambda member: member.phase != Phase.EMPTY)
    yield _STALE_POSITION


@safeguard("pausing", "volumes")
def a_cluster_without_claims_is_not_new():
    prepare_start = founding.prepare_start

    def forgetting(ctx, stateful_set):
        if not members.data_claims(ctx):
            history.forget_history(ctx)
        prepare_start(ctx, stateful_set)

    yield prepare_start, forgetting


def _accounting_for(counts):
    unaccounted = histories.unaccounted
    return unaccounted, lambda record, found: list(filter(counts, unaccounted(record, found)))
