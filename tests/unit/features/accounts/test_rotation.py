import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.system_passwords import (
    SYSTEM_USERS,
    SystemPasswords,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.decisions.rotation import (
    Observed,
    RotationAction,
    RotationStep,
    next_step,
    recorded,
)
from hypothesis import given, settings
from hypothesis import strategies as st

OLD = dict.fromkeys(SYSTEM_USERS, "old")
STAGED = {"monitor.next": "new"}
COMMITTED = {"monitor": "new", "monitor.previous": "old"}
HELD = Observed(holders={"monitor": ["demo-haproxy-0"]})


@pytest.mark.parametrize(
    ("wanted", "stored", "observed", "action"),
    [
        ("old", {}, Observed(), None),
        ("new", {}, Observed(), RotationAction.STAGE),
        ("new", STAGED, Observed(stale_init=["demo-pxc-1"]), RotationAction.AWAIT_INIT_FILE),
        ("new", STAGED, Observed(), RotationAction.INTRODUCE),
        ("new", STAGED, Observed(refused={"monitor"}), None),
        ("new", STAGED, Observed(accepted={"monitor"}), RotationAction.COMMIT),
        ("newer", STAGED, Observed(), RotationAction.STAGE),
        ("newer", STAGED, Observed(accepted={"monitor"}), RotationAction.COMMIT),
        ("old", STAGED, Observed(), RotationAction.STAGE),
        ("old", STAGED, Observed(accepted={"monitor"}), RotationAction.COMMIT),
        ("new", COMMITTED, HELD, RotationAction.AWAIT_HOLDERS),
        ("newer", COMMITTED, HELD, RotationAction.AWAIT_HOLDERS),
        ("new", COMMITTED, Observed(), RotationAction.RETIRE),
    ],
)
def test_next_step(wanted, stored, observed, action):
    step = next_step(OLD | {"monitor": wanted}, SystemPasswords.read(OLD | stored), observed)
    assert step == (action and RotationStep(action, ["monitor"]))


def test_an_account_that_waits_for_a_restart_does_not_hold_up_another():
    wanted = OLD | {"monitor": "new", "root": "leaked-so-changed"}
    assert next_step(wanted, SystemPasswords.read(OLD | COMMITTED), HELD) == RotationStep(
        RotationAction.STAGE, ["root"]
    )


def test_a_ledger_does_not_print_its_passwords():
    assert "old" not in repr(SystemPasswords.read(OLD | COMMITTED))


class World:
    """One server with MySQL's dual passwords, and one pod that is late to learn everything."""

    def __init__(self):
        self.wanted, self.stored, self.held = dict(OLD), dict(OLD), dict(OLD)
        self.valid = {user: ["old"] for user in SYSTEM_USERS}
        self.init_file = self.ledger.at_rest

    @property
    def ledger(self):
        return SystemPasswords.read(self.stored)

    def deliver(self):
        self.held, self.init_file = self.ledger.applied, self.ledger.at_rest

    def restart_server(self):
        for user, password in self.init_file.items():
            self.valid[user][0] = password

    def step(self, killed=False):
        ledger = self.ledger
        observed = Observed(
            accepted={user for user, new in ledger.staged.items() if new in self.valid[user]},
            stale_init=["pod"] * (self.init_file != ledger.at_rest),
            holders={u: ["pod"] * (self.held[u] != ledger.applied[u]) for u in ledger.retiring},
        )
        if step := next_step(self.wanted, ledger, observed):
            for user in step.users[: 1 if killed else None]:
                if step.action == RotationAction.INTRODUCE:
                    self.valid[user] = [ledger.staged[user], self.valid[user][0]]
                elif step.action == RotationAction.RETIRE:
                    del self.valid[user][1:]
            if not killed:
                self.stored |= recorded(step, self.wanted, ledger)
        return step


EDITS = st.tuples(st.sampled_from(["root", "monitor"]), st.sampled_from(["old", "a", "b"]))
EVENTS = st.sampled_from(["step", "step", "step", "kill", "deliver", "restart"])


@settings(max_examples=400)
@given(st.lists(EDITS | EVENTS | EVENTS | EVENTS, min_size=10, max_size=60))
def test_nothing_ever_holds_a_dead_password_and_every_rotation_ends(events):
    world = World()
    for event in events:
        match event:
            case "step" | "kill":
                world.step(killed=event == "kill")
            case "deliver":
                world.deliver()
            case "restart":
                world.restart_server()
            case (user, password):
                world.wanted[user] = password
        for user in SYSTEM_USERS:
            assert {world.held[user], world.ledger.applied[user]} <= set(world.valid[user])
    for _ in range(20):
        world.deliver()
        last = world.step()
    assert last is None
    assert world.valid == {user: [password] for user, password in world.wanted.items()}
