"""Accounts, passwords, certificates, and the switches that lift safety checks."""

from __future__ import annotations

from datetime import timedelta
from typing import Annotated

from .formats import Name, matching
from .node import REQUIRED, Format, Node, setting
from .versions import Feature

Symbols = Annotated[str, Format("string", matching("[ -~]*", "printable ASCII characters", 32))]


class PasswordSecretRef(Node):
    name: Name = setting("", "Name of the Secret.")
    key: str = setting("password", "Its key that holds the password.")


class User(Node):
    name: str = setting(REQUIRED, "Name of the account.")
    hosts: list[str] = setting(["%"], "Hosts that it may connect from.")
    dbs: list[str] = setting(list, "Databases to create and grant on. None: grants are global.")
    grants: list[str] = setting(list, "Privileges, such as SELECT.")
    with_grant_option: bool = setting(False, "Let it pass its privileges on.")
    password_secret_ref: PasswordSecretRef | None = setting(
        None, "Where its password is. Default: generated into `<cluster>-custom-user-secret`."
    )


class PasswordGenerationOptions(Node):
    symbols: Symbols = setting(
        "!#$%&()*+,-.<=>?@[]^_{}~", "Characters besides letters and digits.", may_be_empty=True
    )
    min_length: int = setting(16, "Shortest password.", minimum=8, maximum=32)
    max_length: int = setting(20, "Longest password.", minimum=8, maximum=32)


class IssuerReference(Node):
    name: Name = setting(REQUIRED, "Name of the issuer.")
    kind: str = setting("", "Issuer, ClusterIssuer or the kind of an external issuer.")
    group: str = setting("", "API group of an external issuer.")


class TLSSpec(Node):
    enabled: bool = setting(True, "Encrypt traffic. False needs unsafeFlags.tls.")
    sans: list[str] = setting(list, "Extra names in the certificates.", json="SANs")
    issuer_conf: IssuerReference | None = setting(None, "The cert-manager issuer to ask.")
    cert_validity_duration: timedelta = setting(
        timedelta(days=90),
        "Lifetime of the certificates. If not set, self-issued ones last as long as their CA.",
        needs=Feature.CERTIFICATE_DURATIONS,
    )
    ca_validity_duration: timedelta = setting(
        timedelta(days=3 * 365), "Lifetime of their CA.", needs=Feature.CERTIFICATE_DURATIONS
    )


class UnsafeFlags(Node):
    tls: bool = setting(False, "Allow TLS to be off.")
    pxc_size: bool = setting(False, "Allow a number of members other than 3 or 5.")
    proxy_size: bool = setting(False, "Allow fewer than 2 proxies.")
    backup_if_unhealthy: bool = setting(False, "Allow backups of a cluster that is not ready.")
