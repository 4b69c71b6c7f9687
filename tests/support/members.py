"""Members and records as the pure decisions see them."""

from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import (
    Member,
    Phase,
    Position,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Cause,
    History,
    Lineage,
)

OURS, FOREIGN = "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"
EARLIER = "33333333-3333-3333-3333-333333333333"


def crashed(seqno, uuid=OURS, **fields):
    return {"phase": Phase.CRASHED, "position": Position(uuid, seqno)} | fields


def cluster(*states):
    states = [state if isinstance(state, dict) else {"phase": state} for state in states]
    runs = ["" if s["phase"] == Phase.STUCK else f"run{n}" for n, s in enumerate(states)]
    return [
        Member(**{"name": f"db-{n}", "container": runs[n], "claim": f"claim{n}"} | state)
        for n, state in enumerate(states)
    ]


def recorded(reached=0, members=3, uuid=OURS, **fields):
    """A cluster that was restored once, and has reached this position since. None: no history."""
    if reached is None:
        return Lineage(members=members, **fields)
    histories = (
        History(cause=Cause.FOUND, uuid=EARLIER, reached=500),
        History(cause=Cause.RESTORE, uuid=uuid, reached=reached),
    )
    return Lineage(members=members, histories=histories, **fields)
