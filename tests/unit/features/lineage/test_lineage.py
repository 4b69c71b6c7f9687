from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import Position
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Cause,
    Choice,
    Opening,
    Shutdown,
    after_serving,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.record_format import (
    from_record,
    to_record,
)

from tests.support.members import EARLIER, FOREIGN, OURS, recorded

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("cause", "seen", "causes", "forked"),
    [
        (None, (OURS, 60), [], False),
        (Cause.RECOVERY, (OURS, 60), [], False),
        (Cause.RECOVERY, (FOREIGN, 1), ["recovery"], False),
        (Cause.ACCEPTED_LOSS, (FOREIGN, 1), ["accepted loss"], False),
        (Cause.RESTORE, (FOREIGN, 1), ["restore"], False),
        (None, (FOREIGN, 1), [], True),
        (None, (OURS, 49), [], True),
        (Cause.ACCEPTED_LOSS, (OURS, 49), [], True),
        (Cause.RECOVERY, (EARLIER, 900), [], True),
    ],
)
def test_only_an_announced_history_is_taken_up(cause, seen, causes, forked):
    lineage = recorded(50, opening=cause and Opening(cause=cause))
    after = after_serving(lineage, Position(*seen), NOW)
    assert [history.cause for history in after.histories[2:]] == causes
    assert bool(after.fork) == forked
    assert after.known == (seen if causes else (OURS, 50))


def test_a_fork_does_not_heal_by_new_writes():
    forked = after_serving(recorded(50), Position(OURS, 40), NOW)
    later = after_serving(forked, Position(OURS, 70), NOW).advanced(Position(OURS, 70), NOW)
    assert later.fork
    assert later.known == (OURS, 50)


def test_the_known_position_only_grows():
    lineage = recorded(50).advanced(Position(OURS, 60), NOW).advanced(Position(OURS, 55), NOW)
    assert lineage.advanced(Position(FOREIGN, 99), NOW).known == (OURS, 60)


def test_each_moment_has_its_history():
    opening = Opening(cause=Cause.RECOVERY, began=NOW)
    lineage = recorded().opened(opening, Position(FOREIGN, 1), NOW + timedelta(hours=1))
    assert lineage.at(NOW - timedelta(seconds=1)).uuid == OURS
    assert lineage.at(NOW).uuid == FOREIGN


def test_the_record_keeps_everything():
    opening = Opening(cause=Cause.ACCEPTED_LOSS, began=NOW, parent=Position(OURS, 0), loss="some")
    lineage = replace(
        recorded().opened(opening, Position(FOREIGN, 0), NOW),
        opening=opening,
        choice=Choice("db-1", "run"),
        shutdown=Shutdown(sealed=True, first_claim="claim"),
        claims=("claim0", "claim1"),
        unused={"db-3": "claim3", "db-4": ""},
        fork="they went back",
        spent_override="acceptDataLoss",
    )
    assert from_record(to_record(lineage)) == lineage


def test_a_record_of_the_first_release_is_read_whole():
    stored = {"members": "3", "uuid": OURS, "seqno": "17", "spentOverride": "acceptDataLoss"}
    stored |= {"chosenPod": "db-1", "chosenContainer": "run"}
    lineage = from_record(stored)
    assert (lineage.members, lineage.known, lineage.choice) == (3, (OURS, 17), ("db-1", "run"))
    assert (lineage.current.cause, lineage.opening.cause) == ("found", "recovery")
    assert stored.items() <= to_record(lineage).items()
    assert from_record({"members": "1"}).opening.cause == "restore"
    assert from_record({"members": "3"}).opening is None


@pytest.mark.parametrize("data", [{}, {"members": "3", "format": "3"}, {"members": "many"}])
def test_a_record_that_cannot_be_read_is_never_taken_for_none(data):
    with pytest.raises(PxcError, match="history cannot be read"):
        from_record(data)
