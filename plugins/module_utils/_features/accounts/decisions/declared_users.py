"""What has to be done for the users in the spec, given the record of what was done before."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...._spec.security import User
from ...._spec.user_rules import database_name, privileges

EVERYWHERE = ""


class Grant(NamedTuple):
    host: str
    database: str
    privilege: str


@dataclass(frozen=True)
class Wish:
    """One user as the spec has it. A user who left the spec wishes for nothing."""

    password_digest: str = ""
    hosts: frozenset[str] = frozenset()
    databases: frozenset[str] = frozenset()
    grants: frozenset[Grant] = frozenset()

    @property
    def digest(self) -> str:
        return _digest(
            self.password_digest, sorted(self.hosts), sorted(self.databases), sorted(self.grants)
        )


@dataclass(frozen=True)
class Entry:
    """What was done for one user, or may have been by a run that was killed."""

    # The digest of the wish that was carried out in full.
    fulfilled: str = ""
    password_digest: str = ""
    created_hosts: frozenset[str] = frozenset()
    granted: frozenset[Grant] = frozenset()
    # Kept because a restore may bring them back.
    revoked: frozenset[Grant] = frozenset()


class AccountChanges(NamedTuple):
    create_hosts: list[str]
    set_password_hosts: list[str]
    drop_hosts: list[str]
    grant: list[Grant]
    revoke: list[Grant]


def wish_of(user: User, password: str, cluster_uid: str) -> Wish:
    """The UID is in the digest, so a cluster that is created again applies its users again."""
    hosts = frozenset(host.lower() for host in user.hosts or ["%"])
    databases = frozenset(map(database_name, user.dbs))
    names = {privilege for grant in user.grants for privilege in privileges(grant)}
    if user.with_grant_option:
        names.add("GRANT OPTION")
    grants = frozenset(
        Grant(host, database, name)
        for host in hosts
        for database in databases or [EVERYWHERE]
        for name in names
    )
    return Wish(_digest(cluster_uid, user.name, password), hosts, databases, grants)


def begun(entry: Entry, wish: Wish, existing_hosts: Collection[str]) -> Entry:
    """The entry to store before the work starts."""
    same_password = entry.password_digest == wish.password_digest
    return Entry(
        password_digest=entry.password_digest if same_password else "",
        created_hosts=entry.created_hosts | wish.hosts.difference(existing_hosts),
        granted=entry.granted | wish.grants,
        revoked=entry.revoked - wish.grants,
    )


def work_for(entry: Entry, wish: Wish, existing_hosts: Collection[str]) -> AccountChanges:
    # The account of a user who left stays, for the views and routines that it defines.
    unwanted = entry.created_hosts - wish.hosts if wish.hosts else frozenset()
    kept = wish.hosts.intersection(existing_hosts)
    return AccountChanges(
        create_hosts=sorted(wish.hosts - kept),
        set_password_hosts=sorted(kept) if entry.password_digest != wish.password_digest else [],
        drop_hosts=sorted(unwanted.intersection(existing_hosts)),
        grant=sorted(wish.grants),
        revoke=sorted(
            grant
            for grant in entry.granted - wish.grants
            if grant.host in existing_hosts and not _is_covered(grant, wish)
        ),
    )


def finished(entry: Entry, wish: Wish) -> Entry:
    return Entry(
        fulfilled=wish.digest,
        password_digest=wish.password_digest,
        created_hosts=entry.created_hosts & wish.hosts if wish.hosts else entry.created_hosts,
        granted=wish.grants,
        revoked=(entry.revoked | entry.granted) - wish.grants,
    )


def forgotten(entry: Entry) -> Entry:
    """The entry for data that may be from any earlier time."""
    granted = entry.granted | entry.revoked
    return Entry(created_hosts=entry.created_hosts, granted=granted)


def dump_record(record: Mapping[str, Entry]) -> str:
    plain = {name: vars(entry) for name, entry in record.items()}
    return json.dumps(plain, default=sorted, sort_keys=True, separators=(",", ":"))


def load_record(text: str) -> dict[str, Entry]:
    def grants(rows: Iterable[list[str]]) -> frozenset[Grant]:
        return frozenset(Grant(*row) for row in rows)

    return {
        name: Entry(
            entry["fulfilled"],
            entry["password_digest"],
            frozenset(entry["created_hosts"]),
            grants(entry["granted"]),
            grants(entry["revoked"]),
        )
        for name, entry in json.loads(text).items()
    }


def _is_covered(grant: Grant, wish: Wish) -> bool:
    return grant.privilege != "GRANT OPTION" and grant._replace(privilege="ALL") in wish.grants


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
