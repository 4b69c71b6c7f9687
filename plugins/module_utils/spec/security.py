"""Accounts, passwords, certificates, and the switches that lift safety checks."""

from __future__ import annotations

from datetime import timedelta

from .formats import Name
from .node import REQUIRED, Node, setting
from .versions import Feature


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
    symbols: str = setting("!#$%&()*+,-.<=>?@[]^_{}~", "Characters besides letters and digits.")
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
        timedelta(days=90), "Lifetime of the certificates.", needs=Feature.CERTIFICATE_DURATIONS
    )
    ca_validity_duration: timedelta = setting(
        timedelta(days=3 * 365), "Lifetime of their CA.", needs=Feature.CERTIFICATE_DURATIONS
    )


class UnsafeFlags(Node):
    tls: bool = setting(False, "Allow TLS to be off.")
    pxc_size: bool = setting(False, "Allow a number of members other than 3 or 5.")
    proxy_size: bool = setting(False, "Allow fewer than 2 proxies.")
    backup_if_unhealthy: bool = setting(False, "Allow backups of a cluster that is not ready.")
