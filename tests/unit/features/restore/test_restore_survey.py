"""What follows for a replay from the store's listing and the record of histories."""

from datetime import UTC, datetime

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.decisions.gtids import (
    parse_gtids,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Cause,
    History,
    Lineage,
    Opening,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions import proof
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions import (
    survey as surveys,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.history import (
    beyond_history,
)

from tests.support.resources import resource_of

OLD, NEW, OTHER = (f"{digit * 8}-71ca-11e1-9e33-c80aa9429562" for digit in "123")
LATEST = {"type": "latest", "gtid": ""}


def hour(number):
    return datetime(2027, 1, 1, number, tzinfo=UTC)


def at(number):
    return {"type": "date", "date": f"2027-01-01 {number:02}:00:00", "gtid": ""}


def listed(*files):
    """Of a bundled backup that ends with transaction 10. Each file: hour, history, after, last."""
    names = (f"binlog binlog_{hour(h).timestamp():.0f}_{u}_{a}_{z}" for h, u, a, z in files)
    return surveys.read_survey("\n".join([f"backup {OLD}:14 7-7-10", *names, "end"]))


WHOLE = listed((1, OLD, 5, 20), (3, OLD, 18, 30))
HOLED = listed((1, OLD, 5, 20), (5, OLD, 25, 30))


def test_gtids_as_mysql_prints_them():
    assert parse_gtids(f"{OLD}:1-5:6:9,\n{NEW.upper()}:3:tag:1-2") == {
        OLD: [(1, 6), (9, 9)],
        NEW: [(3, 3)],
        f"{NEW}:tag": [(1, 2)],
    }


@pytest.mark.parametrize("output", ["", f"backup {OLD}:1 -\n", "binlog binlog_1\nend\n"])
def test_a_listing_that_is_cut_short_is_not_believed(output):
    with pytest.raises(PxcError, match="cut short"):
        surveys.read_survey(output)


@pytest.mark.parametrize(
    ("survey", "target", "hole"),
    [
        (WHOLE, LATEST, ""),
        (HOLED, LATEST, "21 to 25"),
        (HOLED, at(6), "21 to 25"),
        (HOLED, at(2), ""),
        (HOLED, {"type": "transaction", "gtid": "7-7-20"}, ""),
        (HOLED, {"type": "transaction", "gtid": "7-7-27"}, "21 to 25"),
        (listed((1, OLD, 12, 20)), LATEST, "11 to 12"),
    ],
)
def test_a_hole_counts_if_it_comes_before_the_target(survey, target, hole):
    found = surveys.hole_in(survey, surveys.goal_of(survey, target, None))
    assert hole in found if hole else not found


@pytest.mark.parametrize(("old_end", "refused"), [(29, True), (30, False), (None, False)])
def test_a_store_that_is_ahead_of_the_cluster_shows_that_its_data_went_back(old_end, refused):
    assert bool(surveys.rolled_back(WHOLE, surveys.goal_of(WHOLE, LATEST, old_end))) == refused


def test_what_the_old_data_has_beyond_the_store_is_counted():
    assert surveys.shortfall(WHOLE, surveys.goal_of(WHOLE, LATEST, 30)) == ""
    assert "the last 4 trans" in surveys.shortfall(WHOLE, surveys.goal_of(WHOLE, LATEST, 34))
    assert "about 36 commits past" in surveys.unknown_end(WHOLE, 50)
    assert "(20 past the backup)" in surveys.unknown_end(WHOLE, 50)


@pytest.mark.parametrize(("target", "refused"), [(LATEST, True), (at(5), True), (at(2), False)])
def test_a_store_may_show_a_later_history(target, refused):
    survey = listed((0, OTHER, 0, 3), (1, OLD, 5, 20), (4, NEW, 0, 9))
    assert (NEW in surveys.successor_in(survey, target)) == refused
    assert not surveys.successor_in(listed((0, OTHER, 0, 3), (1, OLD, 5, 20)), target)


@pytest.mark.parametrize(
    ("gtid", "why"),
    [
        (f"{OLD}:15", "like 7-SERVER-NUMBER"),
        ("8-7-15", "not of the backup's history"),
        ("7-7-10", "already holds"),
        ("7-7-31", "no transaction"),
    ],
)
def test_gtids_that_cannot_be_the_target(gtid, why):
    with pytest.raises(PxcError, match=why):
        surveys.check_gtids(WHOLE, {"type": "transaction", "gtid": gtid}, 30, replica=False)


@pytest.mark.parametrize(
    ("survey", "target", "old_end", "count", "why"),
    [
        (WHOLE, LATEST, None, 20, ""),
        (WHOLE, LATEST, None, 19, "1 short"),
        (WHOLE, {"type": "skip", "gtid": "7-7-12,7-7-30"}, None, 18, ""),
        (WHOLE, at(4), None, 15, ""),
        (WHOLE, at(4), None, 5, "3 short"),
        (WHOLE, at(4), None, 20, "break off"),
        (WHOLE, at(4), 30, 20, ""),
        (HOLED, at(3), 30, 10, "break off"),
    ],
)
def test_a_replay_on_mariadb_goes_by_the_count(survey, target, old_end, count, why):
    goal = surveys.goal_of(survey, target, old_end)
    result = proof.replayed(goal, target, "9-9-3", f"9-9-{3 + count},900-9-1", ["9"])
    found = proof.missing(goal, target, result)
    assert why in found if why else not found


@pytest.mark.parametrize(
    ("last", "known", "foreign"),
    [
        (9, {}, []),
        (9, {"other_histories": [NEW]}, [NEW]),
        (5000, {}, [NEW]),
        (5000, {"local": [NEW]}, []),
    ],
)
def test_another_history_is_told_from_a_members_own_transactions(last, known, foreign):
    goal = surveys.Goal(history=OLD, **known)
    after = f"{OLD}:1-4,{NEW}:1-{last},{OTHER}:1-2000"
    result = proof.replayed(goal, LATEST, f"{OLD}:1-2", after, [OTHER])
    assert proof.foreign_sources(goal, result) == foreign


def backup(name, completed, **status):
    made = resource_of("Backup", {"pxcCluster": "db"}, name)
    done = f"2027-01-01T{completed:02}:00:00Z"
    status |= {"state": "Succeeded", "destination": f"s3://b/{name}", "completed": done}
    return made | {"status": status}


FIRST = History(cause=Cause.FOUND, uuid=OLD, reached=30)
BROKEN = Lineage(
    members=1, histories=(FIRST, History(cause=Cause.RECOVERY, began=hour(5), uuid=NEW, reached=9))
)
ANNOUNCED = Lineage(
    members=1, histories=(FIRST,), opening=Opening(cause=Cause.ACCEPTED_LOSS, began=hour(5))
)
BACKUPS = [backup("early", 1, latestRestorableTime="2027-01-01T04:00:00Z"), backup("late", 7)]


@pytest.mark.parametrize(
    ("lineage", "history", "target", "name", "why"),
    [
        (BROKEN, OLD, LATEST, "early", "Restore backup late instead"),
        (BROKEN, OLD, at(8), "early", "a time up to 2027-01-01T04:00:00Z"),
        (BROKEN, OLD, at(6), "early", "No backup leads to that point"),
        (BROKEN, OLD, {"type": "skip", "gtid": "7-7-12"}, "early", "(recovery)"),
        (ANNOUNCED, OLD, LATEST, "early", "(accepted loss)"),
        (BROKEN, OTHER, LATEST, "early", "before this one began"),
        (BROKEN, OLD, at(3), "early", ""),
        (BROKEN, OLD, {"type": "transaction", "gtid": "7-7-12"}, "early", ""),
        (BROKEN, NEW, LATEST, "late", ""),
        (BROKEN, OTHER, LATEST, "of-another-cluster", ""),
        (None, OLD, LATEST, "early", ""),
    ],
)
def test_a_target_beyond_the_backups_history(lineage, history, target, name, why):
    found = beyond_history(lineage, history, target, f"s3://b/{name}", BACKUPS)
    assert why in found if why else not found
