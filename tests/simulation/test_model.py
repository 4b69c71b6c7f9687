"""The simulation itself: that it is repeatable, strict, and the same without its shortcuts."""

import copy
from dataclasses import replace

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._sql.session import Session

from tests.simulation import shell, steps
from tests.simulation.edges import Run
from tests.simulation.errors import Unmodelled, Violation
from tests.simulation.sequence import Sequence, simulating, world_after
from tests.simulation.sql import Connection
from tests.simulation.story import tell
from tests.simulation.volume import TABLES, Data


@pytest.fixture
def world():
    with simulating():
        yield copy.deepcopy(world_after(Sequence.parse("bundled 3: write")))


@pytest.mark.parametrize(
    "text",
    [
        "bundled 3: write, pause, deploy, lose_claim 0, resume, pass_killed_after 2, scale 1",
        "percona 1 binlogs: write, back_up, calm, write, restore newest latest, passes 5, crash 0",
    ],
)
def test_shortcuts_change_no_step_and_no_report(text, capsys):
    stories = []
    for quick in (True, False):
        with simulating(quick=quick):
            assert tell(Sequence.parse(text))
        stories.append(capsys.readouterr().out)
    assert stories[0].count(" - pass: ") > 5
    assert stories[0] == stories[1]


def test_an_unknown_statement_is_not_passed_over(world):
    session = Session(Connection(Run(world), world.galera.servers[0]), "db-pxc-0")
    with pytest.raises(Unmodelled, match="RESET MASTER"):
        session.query("RESET MASTER")


@pytest.mark.parametrize("script", ["no-such-tool || true", "test -e /no/such/mount"])
def test_a_script_gets_only_known_tools_and_its_own_mounts(script):
    with pytest.raises(Unmodelled, match="such"):
        shell.run(["sh", "-c", script], {"/data": {}})


def test_a_script_moves_the_tables_like_any_file():
    tables = Data(rows=5)
    files = {TABLES: tables}
    shell.run(["sh", "-c", f"cd /data && mkdir old && mv {TABLES} old"], {"/data": files})
    assert files == {"old": None, f"old/{TABLES}": tables}


def test_the_ledger_notices_a_member_that_lacks_a_row(world):
    files = steps.files_of(world, 2)
    files[TABLES] = replace(files[TABLES], rows=0, log=(files[TABLES].log[0]._replace(rows=0),))
    with pytest.raises(Violation, match="db-pxc-2 serves without row 1"):
        world.ledger.judge(world)


def test_the_ledger_notices_a_second_primary(world):
    steps.take(world, "cut_off 2")
    world.galera.make_primary(steps.box_of(world, 2).server)
    with pytest.raises(Violation, match="TwoPrimaries"):
        world.ledger.judge(world)


@pytest.mark.parametrize(
    ("text", "owed"),
    [
        ("write, roll_back 0", 0),
        ("write, deploy, roll_back 0", 1),
        ("write, lose_claim 0", 1),
        ("write, wipe_volume 0", 1),
    ],
)
def test_only_an_unseen_rollback_excuses_a_row(text, owed):
    with simulating():
        assert world_after(Sequence.parse(f"bundled 1: {text}")).ledger.owed == owed
