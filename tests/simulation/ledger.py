"""The judge: which rows clients were promised, and which of those may be gone.

It looks at the model alone, never at what the code under test has recorded.
"""

from dataclasses import dataclass, field

from tests.simulation.errors import Violation
from tests.simulation.sql import is_open

# Until a pass settles, the position is noted only this often.
_FRESH_SECONDS = 10


@dataclass
class Restore:
    name: str
    # The rows of the point that was asked for. None for the latest.
    wanted: int | None
    # Those that were given up when its backup was taken, which it must not bring back.
    abandoned: int
    # False if the user has agreed to whatever a replay may add.
    exact: bool = True
    # The rows that it gives up, from when its data first runs.
    dropped: int | None = None
    # The history that its data began.
    uuid: str = ""


@dataclass
class Ledger:
    """Sets of rows are bits of an integer."""

    # Acknowledged, and neither given up by the user nor untraceable.
    owed: int = 0
    # Given up. These must not come back unless a restore asks for them.
    abandoned: int = 0
    # A fault took their last copy. They are owed until the user accepts that.
    destroyed: int = 0
    # A pass that ran to its end was told of a position that holds them.
    seen: int = 0
    # The user has accepted a reported loss, and the cluster has not started since.
    accepted: bool = False
    # A fault has destroyed or damaged a volume, so the user may have to decide something.
    harmed: bool = False
    restore: Restore | None = None
    # When each row was written.
    times: list = field(default_factory=list)
    # By Backup: what had been given up when it was asked for.
    abandoned_at: dict = field(default_factory=dict)

    def acknowledge(self, now):
        row = 1 << len(self.times)
        self.times.append(now)
        self.owed |= row
        return row

    def note_harm(self, before, after, *, traceless):
        """A fault has changed which rows the volumes hold."""
        lost = self.owed & before & ~after
        self.harmed = True
        self.destroyed |= lost
        if traceless:
            self.excuse_unseen(lost)

    def excuse_unseen(self, rows):
        """The one exemption: an older copy looks just as the cluster did when last asked."""
        self.owed &= ~(rows & ~self.seen)

    def judge(self, world):
        galera = world.galera
        if len(galera.primaries) > 1:
            names = [[member.name for member in primary.members] for primary in galera.primaries]
            raise Violation("TwoPrimaries", f"{names}")
        while galera.beginnings:
            self._note_beginning(galera.beginnings.pop(0))
        if self.restore:
            self._follow_restore(world)
        on_trial = self.restore and self.restore.dropped is not None
        self._check_copies(world, self.restore.dropped if on_trial else 0)
        if not on_trial:
            self._check_served(world)

    def judge_pass(self, world, status, seen, *, settled):
        fresh = sum(world.api.now - time <= _FRESH_SECONDS for time in self.times)
        is_ready = status.get("state") == "ready"
        self.seen |= seen if settled else seen & ~(-1 << len(self.times) - fresh)
        self.judge(world)
        if is_ready and not any(map(is_open, world.galera.servers)):
            raise Violation("FalselyReady", "the state is ready, but no member takes writes")

    def _note_beginning(self, data):
        restore = self.restore
        if data.unpacked and restore:
            lost = self.destroyed if restore.wanted is None else ~restore.wanted
            restore.dropped, restore.uuid = self.owed & lost, data.uuid
        elif self.accepted and not (restore and restore.uuid == data.uuid):
            if restore and restore.dropped:
                restore.dropped &= ~data.rows
            self.abandoned = (self.abandoned | self.owed) & ~data.rows
            self.owed &= data.rows
            self.accepted = False

    def _follow_restore(self, world):
        restore = self.restore
        resource = world.api.get("PerconaXtraDBClusterRestore", restore.name)
        state = resource.get("status", {}).get("state")
        if state == "Succeeded":
            self.abandoned &= restore.abandoned
            self.owed &= ~(restore.dropped or 0)
            if restore.wanted is not None and restore.exact:
                self.abandoned = (self.abandoned | (restore.dropped or 0)) & ~restore.wanted
        if state in ("Succeeded", "Failed"):
            self.restore = None

    def _check_copies(self, world, excused):
        held = world.stored_rows()
        for primary in world.galera.primaries:
            held |= primary.head.rows
        gone = self.owed & ~held & ~self.destroyed
        if gone & ~excused:
            raise Violation("LastCopyDestroyed", f"no volume holds {_named(gone)} any more")
        self.destroyed |= gone

    def _check_served(self, world):
        for server in world.writable():
            rows = server.data.following(server.component.head).rows
            if missing := self.owed & ~rows:
                raise Violation("RowLost", f"{server.name} serves without {_named(missing)}")
            if back := self.abandoned & rows:
                raise Violation("RowCameBack", f"{server.name} serves {_named(back)} again")
            self.destroyed &= ~rows


def _named(rows):
    return "row " + ", ".join(str(bit + 1) for bit in range(rows.bit_length()) if rows >> bit & 1)
