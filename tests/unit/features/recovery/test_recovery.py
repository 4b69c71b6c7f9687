import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.crash_report import (
    read_crash_report,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import (
    IN_PRIMARY,
    ZERO_UUID,
    Member,
    Phase,
    Position,
    Wait,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Cause,
    Choice,
    Opening,
    Shutdown,
    after_unseen_start,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.override import (
    Override,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.recovery.decisions import (
    Bootstrap,
    Stop,
    next_step,
)
from hypothesis import given
from hypothesis import strategies as st

from tests.support.members import EARLIER, FOREIGN, OURS, cluster, crashed, recorded

ACCEPT = Override(accept_data_loss=True)
SEALED = Shutdown(sealed=True)
RECEIVING = {"phase": Phase.EMPTY, "mid_transfer": True}
UNBOUND = {"phase": Phase.STUCK, "has_volume": False}
CUT_OFF = {"phase": Phase.STUCK, "container": "last seen running"}
GONE = {"phase": Phase.MISSING, "has_volume": False, "claim": ""}


def step_for(found, override=None, automatic=True, **record):
    lineage = after_unseen_start(recorded(**{"members": len(found)} | record), found)
    return next_step(found, lineage, override=override or Override(), automatic=automatic)


def decide(found, **options):
    step = step_for(found, **options)
    if isinstance(step, Bootstrap):
        return step.member.name + (" anew" if step.loss else "")
    return step.reason if isinstance(step, Stop) else step and "wait"


@pytest.mark.parametrize(
    ("states", "options", "expected"),
    [
        ((crashed(100), crashed(97), crashed(102)), {}, "db-2"),
        ((crashed(5), crashed(5), crashed(5)), {}, "db-0"),
        ((crashed(5), crashed(6)), {"override": ACCEPT}, "db-1"),
        # A copy that is gone or cannot be read counts as newer.
        ((crashed(5), Phase.EMPTY, crashed(6)), {}, "VolumeLost"),
        ((crashed(5), Phase.EMPTY, crashed(6)), {"override": ACCEPT}, "db-2 anew"),
        ((crashed(5), GONE, GONE), {}, "VolumeLost"),
        ((crashed(-1, ZERO_UUID), crashed(3), crashed(2)), {}, "VolumeLost"),
        ((Phase.UNREADABLE, crashed(3), crashed(2)), {}, "VolumeLost"),
        ((crashed(1), Phase.STUCK, crashed(2)), {}, "MemberMissing"),
        ((crashed(1), Phase.STUCK, crashed(2)), {"override": ACCEPT}, "db-2 anew"),
        ((crashed(1), UNBOUND), {}, "MemberMissing"),
        ((crashed(1), CUT_OFF), {"override": ACCEPT}, "MemberMayServe"),
        ((crashed(1), CUT_OFF), {"override": Override("db-0", True)}, "MemberMayServe"),
        ((Phase.EMPTY, Phase.STUCK), {"override": ACCEPT}, "MemberMissing"),
        # Unless something shows that it was not.
        ((crashed(5), RECEIVING, crashed(6)), {}, "db-2"),
        ((Phase.EMPTY, crashed(5), Phase.STUCK), {"shutdown": SEALED, "reached": 5}, "db-1"),
        ((Phase.EMPTY, crashed(4), crashed(4)), {"shutdown": SEALED, "reached": 5}, "VolumeLost"),
        ((Phase.EMPTY, crashed(5)), {"shutdown": Shutdown(), "reached": 5}, "VolumeLost"),
        ((crashed(5, last_standing=True), Phase.EMPTY, GONE), {}, "db-0"),
        ((crashed(5, last_standing=True), Phase.STUCK), {}, "MemberMissing"),
        ((crashed(5, last_standing=True), Phase.EMPTY), {"reached": 6}, "VolumeLost"),
        ((crashed(1), UNBOUND), {"members": 1}, "db-0"),
        ((crashed(1), UNBOUND, GONE), {"unused": {"db-1": "claim1", "db-2": ""}}, "db-0"),
        ((crashed(1), UNBOUND), {"unused": {"db-1": "an earlier claim"}}, "MemberMissing"),
        ((crashed(1), crashed(1), GONE), {"unused": {"db-2": ""}}, "VolumeLost"),
        ((Phase.EMPTY, crashed(9), crashed(8)), {"members": 1}, "VolumeLost"),
        # Other histories.
        ((crashed(900, EARLIER), crashed(3), crashed(2)), {}, "db-1"),
        ((crashed(900, FOREIGN), crashed(3), crashed(2)), {}, "DifferentHistories"),
        ((crashed(900, FOREIGN), crashed(3)), {"reached": None}, "DifferentHistories"),
        ((crashed(900, FOREIGN), crashed(3)), {"override": Override("db-1", True)}, "db-1 anew"),
        ((crashed(900, EARLIER), Phase.EMPTY), {}, "NoValidPosition"),
        ((crashed(9), crashed(9)), {"fork": "they went back"}, "HistoryForked"),
        ((crashed(9), crashed(9)), {"fork": "they went back", "override": ACCEPT}, "db-0 anew"),
        ((crashed(-1), crashed(-1), crashed(-1)), {}, "NoValidPosition"),
        ((Phase.EMPTY, Phase.EMPTY), {"override": ACCEPT}, "NoData"),
        ((Phase.EMPTY, GONE, GONE), {}, "NoData"),
        ((crashed(91), crashed(88)), {"reached": 102}, "BehindKnownPosition"),
        ((crashed(91), crashed(88)), {"reached": 102, "override": ACCEPT}, "db-0 anew"),
        ((crashed(1), Phase.STARTING, crashed(1)), {}, "wait"),
        ((crashed(1), Phase.STARTING, crashed(1)), {"override": ACCEPT}, "wait"),
        ((crashed(1), {"phase": Phase.MISSING, "has_volume": False}), {}, "wait"),
        ((crashed(1), crashed(2)), {"override": Override("db-0")}, "BehindNewest"),
        ((crashed(1), crashed(2)), {"override": Override("db-0", True)}, "db-0 anew"),
        ((Phase.EMPTY, crashed(2)), {"override": Override("db-0", True)}, "BadOverride"),
        ((crashed(1), crashed(2)), {"override": Override("db-7", True)}, "BadOverride"),
        ((crashed(1), crashed(2)), {"automatic": False}, "RecoveryIsManual"),
        ((crashed(1), crashed(2)), {"automatic": False, "override": Override("db-1")}, "db-1"),
        ((crashed(2, suspect=True), crashed(2)), {}, "db-1"),
        ((crashed(3, suspect=True), crashed(2)), {}, "NewestIsSuspect"),
        ((crashed(2, suspect=True), crashed(3, suspect=True)), {}, "db-1"),
        ((crashed(4), crashed(4, phase=Phase.NON_PRIMARY)), {}, "db-1"),
        ((crashed(9), Phase.SYNCED), {}, None),
        ((Phase.STARTING, Phase.MISSING), {}, None),
        ((crashed(1), Phase.STARTING), {"choice": Choice("db-1", "run1")}, "wait"),
        ((crashed(2), crashed(1)), {"choice": Choice("db-1", "run1")}, "db-1"),
        (
            (crashed(9), crashed(1, phase=Phase.NON_PRIMARY)),
            {"choice": Choice("db-1", "run1")},
            "db-0",
        ),
        (
            (crashed(9), CUT_OFF | {"container": "run1"}),
            {"choice": Choice("db-1", "run1")},
            "MemberMissing",
        ),
        ((crashed(1), {"phase": Phase.STUCK, "passing": True}), {"override": ACCEPT}, "wait"),
        ((crashed(2), crashed(1)), {"choice": Choice("db-1", "an earlier run")}, "db-0"),
        (
            (crashed(50), crashed(1, FOREIGN)),
            {"choice": Choice("db-1", "an earlier run"), "opening": Opening(cause=Cause.RECOVERY)},
            "db-1",
        ),
    ],
)
def test_choice(states, options, expected):
    assert decide(cluster(*states), **options) == expected


def test_a_missing_member_is_named_with_the_override():
    step = step_for(cluster(crashed(1), {"phase": Phase.STUCK, "detail": "node cordoned"}))
    assert "db-1 cannot start (node cordoned)" in step.message
    assert "spec.extensions.recovery.acceptDataLoss" in step.message


def test_a_loss_is_told_in_numbers_before_and_after_it_is_accepted():
    found = cluster(Phase.EMPTY, crashed(91), crashed(88))
    told = "up to 11 transactions, from 92 to 102; whatever only db-0 held beyond that"
    assert step_for(found, reached=102).message.endswith(f"from db-1 and lose {told}")
    assert step_for(found, reached=102, override=ACCEPT).loss == told


positions = st.builds(
    Position, st.sampled_from([OURS, OURS, FOREIGN, ZERO_UUID]), st.integers(-1, 6)
)
candidates = st.fixed_dictionaries(
    {
        "phase": st.sampled_from([Phase.CRASHED, Phase.NON_PRIMARY]),
        "position": positions,
        "suspect": st.booleans(),
    }
)
others = st.sampled_from([p for p in Phase if p not in (Phase.CRASHED, Phase.NON_PRIMARY)])
clusters = st.lists(st.one_of(candidates, candidates, others), min_size=1, max_size=5).map(
    lambda states: cluster(*states)
)


@given(clusters, st.integers(0, 6), st.sampled_from(["", "db-0", "db-1"]))
def test_never_a_member_behind_the_newest(members, reached, named):
    step = step_for(members, reached=reached, override=Override(named))
    if isinstance(step, Bootstrap):
        ours = [m.position.seqno for m in members if m.position and m.position.uuid == OURS]
        assert step.member.position == (OURS, max(*ours, reached))
        assert all(
            m.position and m.position.uuid == OURS and m.position.seqno >= 0 for m in members
        )
        assert not step.loss


ON_ITS_WAY = [Phase.CRASHED, Phase.STARTING, Phase.SEARCHING, *IN_PRIMARY]


@given(clusters, st.booleans(), st.sampled_from(ON_ITS_WAY), clusters)
def test_never_two_bootstraps(members, accept, later_phase, later):
    override = Override(accept_data_loss=accept)
    first = step_for(members, override=override)
    if not isinstance(first, Bootstrap):
        return
    assert not any(member.phase in IN_PRIMARY for member in members)
    winner = Member(name=first.member.name, container=first.member.container, phase=later_phase)
    after = [winner, *(member for member in later if member.name != winner.name)]
    choice = Choice(winner.name, winner.container)
    second = step_for(after, choice=choice, override=override)
    assert second is None or isinstance(second, Wait) or second.member == winner


BANNER = "#" * 53 + "LAST_LINE:db-0.db.ns.svc.cluster.local:{}:" + "#" * 53
WAITING = "marker:waiting\nmarker:tables\nuuid:    {}\nseqno:   -1\nsafe_to_bootstrap: 1\n"


@pytest.mark.parametrize(
    ("volume", "log", "phase", "position", "suspect"),
    [
        (WAITING.format(OURS), BANNER.format(7), Phase.CRASHED, (OURS, 7), False),
        (WAITING.format(ZERO_UUID), BANNER.format(-1), Phase.CRASHED, (ZERO_UUID, -1), True),
        (
            WAITING.format(ZERO_UUID),
            f"[Note] WSREP: Recovered position: {OURS}:7,0-1-3\n{BANNER.format(7)}",
            Phase.CRASHED,
            (OURS, 7),
            True,
        ),
        ("marker:transfer\n" + WAITING.format(OURS), BANNER.format(99), Phase.EMPTY, None, False),
        ("", "", Phase.EMPTY, None, False),
        ("marker:waiting\nmarker:tables\n", BANNER.format(-1), Phase.UNREADABLE, None, False),
        (
            "marker:waiting\nmarker:tables\n",
            f"Recovered position: {OURS}:7\n{BANNER.format(7)}",
            Phase.CRASHED,
            (OURS, 7),
            True,
        ),
        (f"marker:tables\nmarker:searching\nuuid: {OURS}\n", "", Phase.SEARCHING, None, False),
        (WAITING.format(OURS), "no banner yet", Phase.STARTING, None, False),
        (f"marker:tables\nuuid: {OURS}\n", BANNER.format(7), Phase.STARTING, None, False),
    ],
)
def test_crash_report(volume, log, phase, position, suspect):
    member = read_crash_report(Member(name="db-0", phase=Phase.STARTING), volume, log)
    assert (member.phase, member.position, member.suspect) == (phase, position, suspect)


@pytest.mark.parametrize(
    ("volume", "expected"),
    [
        (f"marker:transfer\nmarker:tables\nuuid: {OURS}\n", True),
        (f"marker:view\nuuid: {ZERO_UUID}\n", True),
        (f"uuid: {ZERO_UUID}\n", False),
        (f"marker:view\nuuid: {OURS}\n", False),
    ],
)
def test_only_a_primary_component_is_taken_to_have_emptied_a_volume(volume, expected):
    member = read_crash_report(Member(name="db-0", phase=Phase.STARTING), volume, "")
    assert (member.phase, member.mid_transfer) == (Phase.EMPTY, expected)
