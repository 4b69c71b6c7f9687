import pytest
from ansible_collections.pxc.k8s.plugins.module_utils.procedures.crash_report import (
    read_crash_report,
)
from ansible_collections.pxc.k8s.plugins.module_utils.procedures.members import (
    IN_PRIMARY,
    ZERO_UUID,
    Member,
    Phase,
    Position,
    Wait,
)
from ansible_collections.pxc.k8s.plugins.module_utils.procedures.recovery import (
    Bootstrap,
    Choice,
    Override,
    Stop,
    next_step,
)
from hypothesis import given
from hypothesis import strategies as st

OURS, FOREIGN = "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"
FOUNDED = Position(OURS, 0)
ACCEPT = Override(accept_data_loss=True)


def crashed(seqno, uuid=OURS, **fields):
    return {"phase": Phase.CRASHED, "position": Position(uuid, seqno)} | fields


def cluster(*states):
    states = [state if isinstance(state, dict) else {"phase": state} for state in states]
    return [Member(name=f"db-{n}", container=f"run{n}", **state) for n, state in enumerate(states)]


def decide(members, known=FOUNDED, choice=None, override=None, automatic=True):
    override = override or Override()
    step = next_step(members, known=known, choice=choice, override=override, automatic=automatic)
    if isinstance(step, Bootstrap):
        return step.member.name
    return step.reason if isinstance(step, Stop) else step and "wait"


@pytest.mark.parametrize(
    ("states", "options", "expected"),
    [
        ((crashed(100), crashed(97), crashed(102)), {}, "db-2"),
        ((crashed(5), crashed(5), crashed(5)), {}, "db-0"),
        ((crashed(5), Phase.EMPTY, crashed(6)), {}, "db-2"),
        ((Phase.EMPTY, crashed(5), crashed(5)), {}, "db-1"),
        ((crashed(-1, ZERO_UUID), crashed(3), crashed(2)), {}, "db-1"),
        ((crashed(900, FOREIGN), crashed(3), crashed(2)), {}, "db-1"),
        ((crashed(900, FOREIGN), crashed(3)), {"known": None}, "DifferentHistories"),
        ((crashed(-1), crashed(-1), crashed(-1)), {}, "NoValidPosition"),
        ((Phase.EMPTY, Phase.EMPTY), {"override": ACCEPT}, "NoData"),
        ((crashed(91), crashed(88)), {"known": Position(OURS, 102)}, "BehindKnownPosition"),
        ((crashed(91), crashed(88)), {"known": Position(OURS, 102), "override": ACCEPT}, "db-0"),
        ((crashed(1), Phase.STARTING, crashed(1)), {}, "wait"),
        ((crashed(1), Phase.STARTING, crashed(1)), {"override": ACCEPT}, "wait"),
        ((crashed(1), Phase.STUCK, crashed(2)), {}, "MemberMissing"),
        ((crashed(1), Phase.STUCK, crashed(2)), {"override": ACCEPT}, "db-2"),
        ((crashed(1), {"phase": Phase.STUCK, "has_volume": False}), {}, "db-0"),
        ((crashed(1), crashed(2)), {"override": Override("db-0")}, "BehindNewest"),
        ((crashed(1), crashed(2)), {"override": Override("db-0", True)}, "db-0"),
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
        ((crashed(9), Phase.STUCK), {"choice": Choice("db-1", "run1")}, "MemberMissing"),
        ((crashed(1), {"phase": Phase.STUCK, "passing": True}), {"override": ACCEPT}, "wait"),
        ((crashed(2), crashed(1)), {"choice": Choice("db-1", "an earlier run")}, "db-0"),
        ((crashed(50), crashed(1, FOREIGN)), {"choice": Choice("db-1", "an earlier run")}, "db-1"),
    ],
)
def test_choice(states, options, expected):
    assert decide(cluster(*states), **options) == expected


def test_a_missing_member_is_named_with_the_override():
    members = cluster(crashed(1), {"phase": Phase.STUCK, "detail": "node cordoned"})
    step = next_step(members, known=FOUNDED, choice=None, override=Override(), automatic=True)
    assert "db-1 cannot start (node cordoned)" in step.message
    assert "spec.extensions.recovery.acceptDataLoss" in step.message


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
    known = Position(OURS, reached)
    step = next_step(members, known=known, choice=None, override=Override(named), automatic=True)
    if isinstance(step, Bootstrap):
        ours = [m.position.seqno for m in members if m.position and m.position.uuid == OURS]
        assert step.member.position == (OURS, max(*ours, reached))
        assert all(member.position or member.phase == Phase.EMPTY for member in members)


ON_ITS_WAY = [Phase.CRASHED, Phase.STARTING, Phase.SEARCHING, *IN_PRIMARY]


@given(clusters, st.booleans(), st.sampled_from(ON_ITS_WAY), clusters)
def test_never_two_bootstraps(members, accept, later_phase, later):
    override = Override(accept_data_loss=accept)
    first = next_step(members, known=FOUNDED, choice=None, override=override, automatic=True)
    if not isinstance(first, Bootstrap):
        return
    assert not any(member.phase in IN_PRIMARY for member in members)
    winner = Member(name=first.member.name, container=first.member.container, phase=later_phase)
    after = [winner, *(member for member in later if member.name != winner.name)]
    choice = Choice(winner.name, winner.container)
    second = next_step(after, known=FOUNDED, choice=choice, override=override, automatic=True)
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
        (f"marker:tables\nmarker:searching\nuuid: {OURS}\n", "", Phase.SEARCHING, None, False),
        (WAITING.format(OURS), "no banner yet", Phase.STARTING, None, False),
        (f"marker:tables\nuuid: {OURS}\n", BANNER.format(7), Phase.STARTING, None, False),
    ],
)
def test_crash_report(volume, log, phase, position, suspect):
    member = read_crash_report(Member(name="db-0", phase=Phase.STARTING), volume, log)
    assert (member.phase, member.position, member.suspect) == (phase, position, suspect)
