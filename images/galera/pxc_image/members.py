"""Finding the cluster's serving members from a Job, and asking them questions."""

import socket
from dataclasses import dataclass
from typing import Any

import pymysql

from .program import ImageError, setting

ADMIN_PORT = 33062


@dataclass(frozen=True)
class Login:
    address: str
    user: str
    password: bytes

    def query(self, *statements: str) -> list[tuple[Any, ...]]:
        """The rows of all the statements, in order."""
        rows: list[tuple[Any, ...]] = []
        try:
            with (
                pymysql.connect(
                    host=self.address,
                    port=ADMIN_PORT,
                    user=self.user,
                    password=self.password,
                    # Uses TLS where the server offers it.
                    ssl={"check_hostname": False},
                    connect_timeout=5,
                    read_timeout=60,
                ) as connection,
                connection.cursor() as cursor,
            ):
                for statement in statements:
                    cursor.execute(statement)
                    rows += cursor.fetchall()
        except pymysql.MySQLError as error:
            raise ImageError(f"member {self.address}: {error}") from error
        return rows

    def tool_arguments(self) -> list[str]:
        return [f"--host={self.address}", f"--port={ADMIN_PORT}", f"--user={self.user}"]


@dataclass(frozen=True)
class Member:
    login: Login
    name: str
    cluster_uuid: str
    gtid_domain: int

    @property
    def ordinal(self) -> int:
        return int(self.name.rpartition("-")[2])


def synced_members(user: str, password: bytes) -> list[Member]:
    """The Synced members of the primary component, lowest ordinal first. Never empty."""
    service = setting("PXC_SERVICE")
    try:
        records = socket.getaddrinfo(service, None, socket.AF_INET, socket.SOCK_STREAM)
    except socket.gaierror:
        raise ImageError(f"the Service {service} has no ready member") from None
    members, problems = [], []
    for *_, (address, *_) in records:
        try:
            members.append(_synced_member(Login(str(address), user, password)))
        except ImageError as error:
            problems.append(str(error))
    if not members:
        raise ImageError(f"no member of {service} is Synced: {'; '.join(problems)}")
    return sorted(members, key=lambda member: member.ordinal)


def _synced_member(login: Login) -> Member:
    facts = dict(
        login.query(
            "SHOW GLOBAL STATUS LIKE 'wsrep%'",
            "SHOW GLOBAL VARIABLES WHERE variable_name IN "
            "('wsrep_node_name', 'wsrep_gtid_domain_id')",
        )
    )
    name = facts["wsrep_node_name"]
    state = f"{facts['wsrep_cluster_status']} and {facts['wsrep_local_state_comment']}"
    if state != "Primary and Synced":
        raise ImageError(f"{name} is {state}")
    return Member(
        login, name, facts["wsrep_cluster_state_uuid"], int(facts["wsrep_gtid_domain_id"])
    )
