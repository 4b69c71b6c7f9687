"""A member's main container: the entrypoint and the probes of either image."""

from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.script_texts import (
    READ_STARTS,
)

from tests.simulation.galera import State
from tests.simulation.process import Process
from tests.simulation.shell import Result
from tests.simulation.volume import (
    GRASTATE,
    GVWSTATE,
    LONE_STARTS,
    TABLES,
    TRANSFER,
    Data,
    SavedState,
    binlog_name,
    empty,
    fill,
    save_state,
    saved_state,
)

DATA_PATH = "/var/lib/mysql"
_MARKER = "recovery-case"
_RULE = "#" * 53
# Percona's scripts ask each peer in turn, and wait this long for one that is silent.
_SILENT_PEER_SECONDS = 10
_LIVENESS_SECONDS = 120


class Member(Process):
    def __init__(self, world, box, container):
        super().__init__(world, box, container)
        self.files = self.mounts()[DATA_PATH]
        self.server = None
        self.waiting = self.chosen = False
        self._last_primary = None
        self.is_held = container.command[1] == "-c"
        self._approach()

    @property
    def is_ready(self):
        server = self.server
        return _MARKER in self.box.tmp or bool(server and server.state is State.PRIMARY)

    def step(self):
        if self.server:
            return self._serve()
        if self.is_held:
            return self._approach()
        if self.world.api.now < self._due:
            return True
        if not self.waiting:
            self._enter()
        elif self.chosen:
            self._bootstrap()
        elif self._sees_primary():
            self.box.tmp.pop(_MARKER, None)
            self.exit(0)
        else:
            return False
        return True

    def signal(self, arguments):
        assert arguments == "-s USR1 1", arguments
        if self.waiting and not self.chosen:
            self.chosen, self._due = True, self.world.api.now + self._time_to_ask_peers()

    def terminate(self):
        if self.server:
            self.world.galera.stop(self.server)
            self.exit(0)
        elif self.is_held or not self.world.percona:
            # Theirs is process 1 and sets no trap, so the signal does nothing.
            self.exit(143)

    def kill(self):
        if self.server in self.world.galera.servers:
            self.world.galera.crash([self.server])
        super().kill()

    def mounts(self):
        searching = self.server and self.server.state in (State.SEARCHING, State.RECEIVING)
        proc = {"net": None, "1": None, "1/fd": None, "net/tcp": "", "net/tcp6": ""}
        if self.server:
            proc["net/tcp"] = "0: 00000000:11D7 00000000:0000 0A\n"
            proc["1/fd/galera.cache" if searching else "1/fd/ibdata1"] = ""
        return super().mounts() | {"/proc": proc}

    def execute(self, argv, env=()):
        """The model has no clock in its shell and no binlog files, so it keeps the notes itself."""
        starts = self.files.get(LONE_STARTS, ())
        if READ_STARTS in argv:
            lines = (f"{time} ./{binlog_name(count)}\n" for time, count in starts[-5:])
            return Result(0, "".join(lines), "", signal="", sleeping=False)
        if "rm" not in argv:
            self.files.pop(LONE_STARTS, None)
        result = super().execute(argv, env)
        if type(self.files.get(LONE_STARTS)) is str:
            starts += ((self.world.api.now, len(self.files[TABLES].log)),)
        if starts and "rm" not in argv:
            self.files[LONE_STARTS] = starts
        return result

    def _approach(self):
        """Runs the script that stands before the entrypoint. Whether the entrypoint has begun."""
        if self.is_held:
            result = self.run_script((*self.container.command[:4], "cat"))
            assert not result.code, result
            self.log, self.is_held = result.stdout, result.sleeping
        if not self.is_held:
            self._peers = self.world.kubelet.peers_of(self.box)
            self._due = self.world.api.now + self._time_to_ask_peers()
            if not self.world.percona:
                self.box.tmp.pop(_MARKER, None)
        return not self.is_held

    def _serve(self):
        now, server = self.world.api.now, self.server
        server.cut_off = self.box.cut_off
        busy = self.world.galera.step(server)
        if server.state is State.ABORTED:
            self.world.galera.crash([server])
            self.exit(1, "[ERROR] WSREP: failed to reach primary view")
        elif server.state is not State.NON_PRIMARY:
            self._last_primary = now
        elif now > (self._last_primary or now) + _LIVENESS_SECONDS and _MARKER not in self.box.tmp:
            self.terminate()
        return busy

    def _enter(self):
        files = self.files
        files.pop(TRANSFER, None)
        if self.box.name in self.world.faults.unreadable:
            self.exit(1, "WSREP: Failed to recover position: [ERROR] Input/output error")
            return
        was_empty = "mysql" not in files
        if was_empty and not self._peers:
            empty(files)
            fill(files, Data())
            if self.world.percona:
                # It has run a server for the first accounts, and stopped it cleanly.
                save_state(files, SavedState())
                files.pop(GVWSTATE, None)
        seqno = self._find_position()
        if self._may_have_missed_writes() and not self._sees_primary():
            self.waiting, self.box.tmp[_MARKER] = True, ""
            self.say(f"{_RULE}LAST_LINE:{self.box.name}:{seqno}:{_RULE}")
        else:
            self._start_server(alone=not self._peers)

    def _find_position(self):
        if "mysql" not in self.files:
            return -1
        state, data = saved_state(self.files), self.files[TABLES]
        if state and state.seqno != -1:
            self.say(f"Skipping wsrep-recover for {state.uuid}:{state.seqno} pair")
            return state.seqno
        self.say(f"[Note] WSREP: Recovered position: {data.uuid}:{data.seqno}")
        return data.seqno

    def _may_have_missed_writes(self):
        if GVWSTATE in self.files or GRASTATE not in self.files:
            return GVWSTATE in self.files
        state = saved_state(self.files)
        safe = "mysql" in self.files and state and state.safe_to_bootstrap
        return not safe or bool(self._peers)

    def _bootstrap(self):
        self.box.tmp.pop(_MARKER, None)
        self.waiting = False
        if state := saved_state(self.files):
            save_state(self.files, state._replace(safe_to_bootstrap=1))
        if "mysql" in self.files:
            self._start_server(alone=True)
        else:
            self.exit(1, "[ERROR] Can't open and lock privilege tables")

    def _start_server(self, *, alone):
        self.server = self.world.galera.start(self.box.name, self.files, alone=alone)
        for option in self.container.command:
            name, _equals, value = option.partition("=")
            if name == "--port":
                self.server.port = int(value)
            elif name == "--read-only":
                self.server.variables["read_only"] = value

    def _sees_primary(self):
        return not self.box.cut_off and bool(self.world.galera.synced())

    def _time_to_ask_peers(self):
        if not self.world.percona:
            return 0
        answering = {server.name for server in self.world.galera.servers if server.listens}
        return _SILENT_PEER_SECONDS * len(self.world.kubelet.peers_of(self.box) - answering)
