"""Galera: primary components, quorum, state transfers, and the files that it keeps."""

from dataclasses import dataclass, field, replace
from enum import Enum

from tests.simulation.api import uuid_for
from tests.simulation.volume import (
    GRASTATE,
    GVWSTATE,
    TABLES,
    TRANSFER,
    ZERO_UUID,
    Data,
    SavedState,
    Transaction,
    empty,
    fill,
    save_state,
    saved_state,
)

CLIENT_PORT = 3306
_SEARCH_SECONDS = 30


class State(Enum):
    SEARCHING = "looks for a primary"
    RECEIVING = "receives a state transfer"
    PRIMARY = "is in a primary component"
    NON_PRIMARY = "is outside the primary component"
    ABORTED = "has aborted"


@dataclass(eq=False)
class Server:
    name: str
    files: dict
    since: int
    state: State = State.SEARCHING
    component: "Component | None" = None
    # It certifies what the others commit, but has yet to apply it. A lagging one says Synced.
    lagging: bool = False
    # wsrep_desync and a read lock: it applies nothing, even when asked to, and says Donor.
    desynced: bool = False
    cut_off: bool = False
    port: int = CLIENT_PORT
    variables: dict = field(default_factory=dict)

    @property
    def data(self):
        return self.files[TABLES]

    @property
    def listens(self):
        return self.state in (State.PRIMARY, State.NON_PRIMARY) and not self.cut_off

    def listens_on(self, port):
        return self.listens and port == self.port

    @property
    def is_synced(self):
        return self.state is State.PRIMARY and not (self.desynced or self.cut_off)

    def catch_up(self):
        if self.state is State.PRIMARY and not self.desynced:
            self.files[TABLES] = self.data.following(self.component.head)
            # Views are applied in order with the transactions.
            alone = int(len(self.component.members) == 1)
            save_state(self.files, SavedState(self.data.uuid, -1, alone))


@dataclass(eq=False)
class Component:
    # All that it has ordered.
    head: Data
    members: list


class Galera:
    def __init__(self, api, *, gtids_by_uuid):
        self._api = api
        # MySQL numbers the GTIDs of each UUID from 1; MariaDB goes on from the last.
        self._gtids_by_uuid = gtids_by_uuid
        self._uuids = 0
        self.servers = []
        self.primaries = []
        # The data that each new primary component began with, until the ledger has looked.
        self.beginnings = []

    def synced(self):
        return [server for server in self.servers if server.is_synced]

    def start(self, name, files, *, alone):
        server = Server(name, files, self._api.now)
        self.servers.append(server)
        if GRASTATE not in files:
            save_state(files, SavedState())
        if alone:
            self._found(server)
        return server

    def step(self, server):
        """Whether the server is on its way somewhere."""
        primary = next((p for p in self.primaries if not p.members[0].cut_off), None)
        if server.state is State.RECEIVING:
            self._end_transfer(server)
        elif server.state is State.PRIMARY:
            return False
        elif primary and not server.cut_off:
            return self._join(server, primary)
        elif server.state is State.SEARCHING and GVWSTATE not in server.files:
            # With a saved view it waits for ever.
            if self._api.now >= server.since + _SEARCH_SECONDS:
                server.state = State.ABORTED
        else:
            return False
        return True

    def commit(self, server, rows):
        component = server.component
        head = component.head
        counted = [t for t in head.log if t.uuid == head.uuid or not self._gtids_by_uuid]
        number = counted[-1].number + 1 if counted else 1
        transaction = Transaction(head.uuid, head.seqno + 1, number, self._api.now, rows)
        component.head = replace(head.after(transaction), seqno=transaction.seqno)
        server.catch_up()
        self._apply(component)

    def stop(self, server):
        """A clean shutdown. It ends any lock, and costs the others no quorum."""
        server.desynced = False
        server.catch_up()
        if server.state in (State.PRIMARY, State.NON_PRIMARY):
            state = saved_state(server.files) or SavedState()
            save_state(server.files, state._replace(uuid=server.data.uuid, seqno=server.data.seqno))
            server.files.pop(GVWSTATE, None)
        self.servers.remove(server)
        if component := server.component:
            component.members.remove(server)
            self._change_view(component)

    def crash(self, servers):
        for server in servers:
            self.servers.remove(server)
        self._lose(servers)

    def cut_off(self, server):
        server.cut_off = True
        if server.component and len(server.component.members) > 1:
            self._fall_out(server)
            self._lose([server])

    def make_primary(self, server):
        """pc.bootstrap=YES. The others outside a primary join it at their next step."""
        if server.state is State.NON_PRIMARY:
            server.lagging = server.desynced = False
            self._begin(server, server.data)

    def _found(self, server):
        state, data = saved_state(server.files), server.data
        if not state.safe_to_bootstrap:
            server.state = State.ABORTED
            return
        if state.uuid == ZERO_UUID or state.uuid != data.uuid:
            self._uuids += 1
            data = replace(data, uuid=uuid_for("galera", self._uuids), seqno=0)
        self._begin(server, data)

    def _begin(self, server, data):
        self.beginnings.append(data)
        server.files[TABLES] = replace(data, unpacked=False)
        server.state, server.component = State.PRIMARY, Component(server.data, [server])
        self.primaries.append(server.component)
        self._change_view(server.component)

    def _join(self, server, primary):
        if not any(member.is_synced for member in primary.members):
            return False
        server.component, server.lagging, server.desynced = primary, False, False
        primary.members.append(server)
        state, data = saved_state(server.files), server.files.get(TABLES)
        same = data and state and state.uuid == data.uuid == primary.head.uuid
        if same and data.seqno <= primary.head.seqno:
            server.state = State.PRIMARY
            server.catch_up()
        else:
            # Also one that is ahead: it aborts once, and is overwritten at its next start.
            server.state = State.RECEIVING
            empty(server.files)
            server.files[TRANSFER] = ""
            save_state(server.files, SavedState(safe_to_bootstrap=0))
        self._change_view(primary)
        return True

    def _end_transfer(self, server):
        donor = next((m for m in server.component.members if m.is_synced), None)
        if donor is None:
            self._lose([server])
            self._fall_out(server)
            return
        donor.catch_up()
        del server.files[TRANSFER]
        fill(server.files, donor.data)
        server.state = State.PRIMARY
        server.catch_up()

    def _lose(self, servers):
        for component in list(self.primaries):
            before = len(component.members)
            component.members = [member for member in component.members if member not in servers]
            if len(component.members) < before:
                self._change_view(component, quorate=2 * len(component.members) > before)

    def _change_view(self, component, *, quorate=True):
        if not quorate or all(member.state is not State.PRIMARY for member in component.members):
            self.primaries.remove(component)
            for member in component.members:
                self._fall_out(member)
            return
        # In Galera 4 a view takes a sequence number too.
        component.head = replace(component.head, seqno=component.head.seqno + 1)
        self._apply(component)
        for member in component.members:
            member.files[GVWSTATE] = "view"

    def _fall_out(self, server):
        if server.state is State.PRIMARY and not server.desynced:
            server.files[TABLES] = server.data.following(server.component.head)
        server.component = None
        server.state = State.ABORTED if server.state is State.RECEIVING else State.NON_PRIMARY

    def _apply(self, component):
        for member in component.members:
            if not member.lagging:
                member.catch_up()
