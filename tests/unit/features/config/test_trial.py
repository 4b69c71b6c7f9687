import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import Member, Phase
from ansible_collections.pxc.k8s.plugins.module_utils._features.config.decisions import (
    TrialProgress,
    TrialStep,
    choose_member,
    next_step,
)

PHASES = {
    "s": Phase.SYNCED,
    "d": Phase.DONOR,
    "j": Phase.JOINING,
    "c": Phase.CRASHED,
    "x": Phase.STUCK,
    "-": Phase.MISSING,
}


def cluster(letters):
    """The members, one for each letter, and the names of those that keep crashing."""
    members = [
        Member(name=f"db-pxc-{ordinal}", phase=PHASES[letter], ready=letter in "sd")
        for ordinal, letter in enumerate(letters)
    ]
    return members, [member.name for member in members if member.phase == Phase.STUCK]


@pytest.mark.parametrize(
    ("letters", "writer", "chosen"),
    [
        ("sss", "db-pxc-0", "db-pxc-2"),
        ("sss", "db-pxc-2", "db-pxc-1"),
        ("s", "db-pxc-0", "db-pxc-0"),
        ("sjs", "db-pxc-0", None),
        ("s-s", "db-pxc-0", None),
        ("ccc", None, None),
        ("sxs", "db-pxc-0", "db-pxc-1"),
        ("cxc", None, None),
    ],
)
def test_only_a_member_that_can_be_spared_is_tried(letters, writer, chosen):
    assert choose_member(*cluster(letters), writer) == chosen


@pytest.mark.parametrize(
    ("letters", "progress", "step"),
    [
        ("sss", TrialProgress.OLD_POD, TrialStep.RESTART),
        ("ssx", TrialProgress.OLD_POD, TrialStep.RESTART),
        ("sjs", TrialProgress.OLD_POD, TrialStep.WITHDRAW),
        ("ss-", TrialProgress.OLD_POD, TrialStep.WAIT),
        ("sdj", TrialProgress.FIRST_START, TrialStep.WAIT),
        ("sss", TrialProgress.FIRST_START, TrialStep.ACCEPT),
        # It is synced again, but with the last good configuration.
        ("sss", TrialProgress.SERVER_ENDED, TrialStep.REJECT),
        # Alone, it has not shown that it can join.
        ("ccs", TrialProgress.FIRST_START, TrialStep.WITHDRAW),
        ("ccc", TrialProgress.SERVER_ENDED, TrialStep.WITHDRAW),
        ("ss", TrialProgress.FIRST_START, TrialStep.WITHDRAW),
    ],
)
def test_the_last_member_is_on_trial(letters, progress, step):
    members, crashing = cluster(letters)
    assert next_step(members, "db-pxc-2", progress, crashing) is step
