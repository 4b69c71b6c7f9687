"""The order of a restore's stages, against a model of what each does to the volumes."""

from dataclasses import dataclass

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.stages import (
    DONE,
    ENDS,
    Outcome,
    Progress,
    Route,
    Stage,
    advanced,
    keeps_clients_out,
    members_at,
    stages_ahead,
    state_at,
)
from hypothesis import given
from hypothesis import strategies as st

SIZE = 3
FAILURE, WAIT = Outcome(error="it broke"), Outcome(waiting="not yet")


@dataclass
class Volumes:
    first: str = "old"
    set_aside: str | None = None
    others: str | None = "old"
    proven: bool = False

    def work(self, stage, *, whole):
        """`whole` is false for work that is under way, killed or failed."""
        if stage == Stage.SWAP:
            self.set_aside = self.set_aside or self.first
            self.first = "new" if whole else "part"
        elif stage == Stage.REPLAY:
            self.first, self.proven = "new" if whole else "part", False
        elif stage == Stage.PROVE:
            self.proven = whole and self.first == "new"
        elif stage == Stage.COMMIT:
            assert self.proven
            self.others = self.set_aside = None
        elif stage in (Stage.UNDO, Stage.UNDO_FROM_SCRATCH) and self.set_aside:
            self.first, self.set_aside = (
                (self.set_aside, None) if whole else ("part", self.set_aside)
            )


# Mostly successes, or hardly any run would get as far as the swap.
outcomes = st.lists(st.sampled_from([DONE] * 6 + [WAIT, WAIT, FAILURE]), max_size=25)


@given(st.builds(Route, st.booleans(), st.booleans(), st.booleans()), outcomes)
def test_a_whole_copy_remains_and_clients_see_no_mixture(route, events):
    progress, volumes = Progress(), Volumes()
    for outcome in [*events, *[DONE] * len(Stage)]:
        if progress.stage == Stage.COMMIT and outcome == FAILURE:
            # It fails only if someone else has deleted the volume with both copies.
            continue
        volumes.work(progress.stage, whole=outcome == DONE)
        progress = advanced(progress, outcome, route)

        assert "old" in (volumes.first, volumes.set_aside) or volumes.proven
        if members_at(progress.stage, SIZE) in (None, SIZE):
            assert (volumes.first, volumes.others) in (("old", "old"), ("new", None))
        elif members_at(progress.stage, SIZE):
            assert keeps_clients_out(progress.stage)
    assert progress.stage in ENDS
    assert volumes.first == ("new" if progress.stage == Stage.SUCCEEDED else "old")
    assert bool(progress.error) == (progress.stage == Stage.FAILED)


@pytest.mark.parametrize("stage", [Stage.SWAP, Stage.UNDO, Stage.UNDO_FROM_SCRATCH])
def test_no_member_runs_while_files_are_moved(stage):
    assert members_at(stage, SIZE) == 0


@pytest.mark.parametrize(
    ("stage", "after_failure"),
    [
        (Stage.DOWNLOAD, Stage.FAILED),
        (Stage.SURVEY_AGAIN, Stage.FAILED),
        (Stage.STOP, Stage.FAILED),
        (Stage.SWAP, Stage.ABORT),
        (Stage.REPLAY, Stage.ABORT),
        (Stage.PROVE, Stage.ABORT),
        (Stage.COMMIT, Stage.ABORT),
        (Stage.UNDO, Stage.UNDO_FROM_SCRATCH),
        (Stage.UNDO_FROM_SCRATCH, Stage.UNDO_FROM_SCRATCH),
    ],
)
def test_where_a_failure_leads(stage, after_failure):
    assert advanced(Progress(stage=stage), FAILURE, Route()).stage == after_failure


def test_the_first_failure_is_the_one_reported_and_a_mark_lasts_one_stage():
    undoing = Progress(stage=Stage.UNDO, mark="uid", error="the cause")
    assert advanced(undoing, FAILURE, Route()) == Progress(
        stage=Stage.UNDO_FROM_SCRATCH, error="the cause"
    )
    assert advanced(undoing, WAIT, Route()) == undoing


def test_only_perconas_states_are_shown():
    assert {state_at(stage) for stage in Stage} == {
        *("Restoring", "Preparing Cluster", "Stopping Cluster", "Starting Cluster"),
        *("Point-in-time recovering", "Succeeded", "Failed"),
    }


def test_a_replay_is_followed_by_a_restart():
    assert stages_ahead(Stage.START, Route(replay=True))[:4] == [
        *(Stage.REPLAY, Stage.STOP_AGAIN, Stage.START_AGAIN, Stage.PROVE)
    ]
    assert stages_ahead(Stage.START, Route())[:2] == [Stage.PROVE, Stage.COMMIT]
