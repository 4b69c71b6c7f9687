"""Replication channels on each engine that has them: MySQL from 8.0.23, and MariaDB."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from ..._spec.members import ChannelConfiguration, ReplicationChannel
from ..._sql.dialects import Dialect, MariaDb, MySql8WithFailover
from ..._sql.quoting import literal
from .decisions import ChannelState, heaviest_source

Query = Callable[[str], list[dict[str, Any]]]

_ALL_APPLIED = "has read all relay log"


class Channels(ABC):
    """The channels of one server. Their names are in lower case, as servers ignore it."""

    def __init__(self, query: Query) -> None:
        self._query = query

    def unsupported(self, channel: ReplicationChannel) -> Iterator[tuple[str, str]]:
        """The fields that this engine cannot honour, each with the reason."""
        yield from ()

    @abstractmethod
    def states(self) -> dict[str, ChannelState]: ...

    @abstractmethod
    def start(self, channel: ReplicationChannel, password: str) -> None:
        """Configure a stopped or new channel, and go on from what the cluster has applied."""

    @abstractmethod
    def stop(self, name: str) -> None: ...

    @abstractmethod
    def stop_receiving(self, name: str) -> None: ...

    @abstractmethod
    def remove(self, name: str) -> None: ...


class MySqlChannels(Channels):
    def states(self) -> dict[str, ChannelState]:
        return {
            row["Channel_Name"].lower(): _state(row, "Replica", row["Source_Host"])
            for row in self._query("SHOW REPLICA STATUS")
        }

    def start(self, channel: ReplicationChannel, password: str) -> None:
        name, options = channel.name.lower(), channel.configuration
        self._forget_sources(name)
        for each in channel.sources_list:
            self._query(
                "SELECT asynchronous_connection_failover_add_source"
                f"({literal(name)}, {literal(each.host)}, {each.port}, '', {each.weight})"
            )
        settings = _settings("SOURCE", channel, password) + (
            f", SOURCE_RETRY_COUNT = {options.source_retry_count}, GET_SOURCE_PUBLIC_KEY = 1,"
            " SOURCE_AUTO_POSITION = 1, SOURCE_CONNECTION_AUTO_FAILOVER = 1"
        )
        self._query(f"CHANGE REPLICATION SOURCE TO {settings} FOR CHANNEL {literal(name)}")
        self._query(f"START REPLICA FOR CHANNEL {literal(name)}")

    def stop(self, name: str) -> None:
        self._query(f"STOP REPLICA FOR CHANNEL {literal(name)}")

    def stop_receiving(self, name: str) -> None:
        self._query(f"STOP REPLICA IO_THREAD FOR CHANNEL {literal(name)}")

    def remove(self, name: str) -> None:
        self.stop(name)
        self._forget_sources(name)
        self._query(f"RESET REPLICA ALL FOR CHANNEL {literal(name)}")

    def _forget_sources(self, name: str) -> None:
        for row in self._query(
            "SELECT Host, Port FROM mysql.replication_asynchronous_connection_failover"
            f" WHERE Channel_name = {literal(name)}"
        ):
            self._query(
                "SELECT asynchronous_connection_failover_delete_source"
                f"({literal(name)}, {literal(row['Host'])}, {row['Port']}, '')"
            )


class MariaDbChannels(Channels):
    def unsupported(self, channel: ReplicationChannel) -> Iterator[tuple[str, str]]:
        if len(channel.sources_list) > 1:
            yield "sourcesList", "MariaDB has no source failover: name the source's proxy alone"
        if channel.configuration.source_retry_count != ChannelConfiguration().source_retry_count:
            yield "configuration.sourceRetryCount", "MariaDB has no such setting for a channel"

    def states(self) -> dict[str, ChannelState]:
        return {
            row["Connection_name"].lower(): _state(row, "Slave", row["Master_Host"])
            for row in self._query("SHOW ALL SLAVES STATUS")
        }

    def start(self, channel: ReplicationChannel, password: str) -> None:
        name = literal(channel.name.lower())
        self._catch_up_position()
        settings = _settings("MASTER", channel, password)
        self._query(f"CHANGE MASTER {name} TO {settings}, MASTER_USE_GTID = slave_pos")
        self._query(f"START SLAVE {name}")

    def stop(self, name: str) -> None:
        self._query(f"STOP SLAVE {literal(name)}")

    def stop_receiving(self, name: str) -> None:
        self._query(f"STOP SLAVE {literal(name)} IO_THREAD")

    def remove(self, name: str) -> None:
        self.stop(name)
        self._query(f"RESET SLAVE {literal(name)} ALL")

    def _catch_up_position(self) -> None:
        """A member's own position does not move while another member runs the channel."""
        if any(state.running for state in self.states().values()):
            return  # The first channel to start here has done this, and the server forbids it now.
        (row,) = self._query("SELECT @@gtid_slave_pos, @@gtid_binlog_pos, @@server_id")
        position = resumed_position(*row.values())
        self._query(f"SET GLOBAL gtid_slave_pos = {literal(position)}")


def resumed_position(position: str, binlog: str, server_id: int) -> str:
    """The last GTID (domain-server-sequence) of each domain. The cluster's own writes stay out."""
    gtids = [gtid.split("-") for gtid in position.split(",") if gtid]
    logged = [gtid.split("-") for gtid in binlog.split(",") if gtid]
    gtids += [gtid for gtid in logged if int(gtid[1]) != server_id]
    last = {gtid[0]: gtid for gtid in sorted(gtids, key=lambda gtid: int(gtid[2]))}
    return ",".join("-".join(gtid) for gtid in last.values())


def _settings(prefix: str, channel: ReplicationChannel, password: str) -> str:
    source, options = heaviest_source(channel), channel.configuration
    values = {
        "HOST": literal(source.host),
        "PORT": source.port,
        "USER": "'replication'",
        "PASSWORD": literal(password),
        "CONNECT_RETRY": options.source_connect_retry,
        "SSL": int(options.ssl),
        "SSL_CA": literal(options.ca if options.ssl else ""),
        "SSL_VERIFY_SERVER_CERT": int(options.ssl and not options.ssl_skip_verify),
    }
    return ", ".join(f"{prefix}_{name} = {value}" for name, value in values.items())


def _state(row: dict[str, Any], prefix: str, source: str) -> ChannelState:
    applying = row[f"{prefix}_SQL_Running"] == "Yes"
    return ChannelState(
        source=source,
        receiving=row[f"{prefix}_IO_Running"] != "No",
        connected=row[f"{prefix}_IO_Running"] == "Yes",
        applying=applying,
        backlog=applying and _ALL_APPLIED not in row[f"{prefix}_SQL_Running_State"],
        # The text of an applier's error quotes the statement, which may hold a password.
        error=f"it cannot apply a transaction (error {row['Last_SQL_Errno']})"
        if row["Last_SQL_Errno"]
        else row["Last_IO_Error"],
    )


def channels_for(dialect: Dialect) -> type[Channels] | None:
    if isinstance(dialect, MariaDb):
        return MariaDbChannels
    return MySqlChannels if isinstance(dialect, MySql8WithFailover) else None
