"""The root of a PerconaXtraDBCluster's spec."""

from __future__ import annotations

from typing import ClassVar, Literal

from .extensions import Extensions
from .formats import Cron, CrVersion, Image, Name
from .members import PXCSpec
from .node import REQUIRED, Node, Unsupported, setting
from .proxies import HAProxySpec, ProxySQLSpec
from .security import PasswordGenerationOptions, TLSSpec, UnsafeFlags, User
from .sidecars import InitContainerSpec, LogCollectorSpec, PMMSpec
from .storages import BackupSettings
from .versions import NEWEST

Platform = Literal["kubernetes", "openshift"]


class UpgradeOptions(Node):
    apply: str = setting(
        "disabled",
        "Which images to take from the version service: disabled, never, recommended, latest "
        "or a version.",
    )
    schedule: Cron = setting("", "When to ask the version service again.")
    version_service_endpoint: str = setting("", "Address of the version service.")


class ClusterSpec(Node):
    cr_version: CrVersion = setting(
        str(NEWEST), "Release of Percona's operator whose objects and default images you get."
    )
    platform: Platform = setting("kubernetes", "On OpenShift, pods get no fixed fsGroup.")
    pause: bool = setting(False, "Stop all pods and keep the data.")
    pxc: PXCSpec = setting(REQUIRED, "The Galera members.")
    haproxy: HAProxySpec = setting(HAProxySpec, "HAProxy in front of the members.")
    proxysql: ProxySQLSpec = setting(ProxySQLSpec, "ProxySQL in front of the members.")
    backup: BackupSettings = setting(BackupSettings, "Backups and point-in-time recovery.")
    pmm: PMMSpec = setting(PMMSpec, "The client of Percona Monitoring and Management.")
    logcollector: LogCollectorSpec = setting(LogCollectorSpec, "Fluent Bit and log rotation.")
    init_container: InitContainerSpec = setting(
        InitContainerSpec, "The containers that copy scripts into the pods."
    )
    init_image: Image = setting("", "Deprecated spelling of initContainer.image.")

    secrets_name: Name = setting(
        "", "Secret of the system accounts' passwords. Default: `<cluster>-secrets`."
    )
    password_generation_options: PasswordGenerationOptions = setting(
        PasswordGenerationOptions, "What generated passwords look like."
    )
    users: list[User] = setting(list, "Accounts for applications.")
    tls: TLSSpec = setting(TLSSpec, "Certificates.")
    ssl_secret_name: Name = setting(
        "", "Secret of the certificate that clients see. Default: `<cluster>-ssl`."
    )
    ssl_internal_secret_name: Name = setting(
        "", "Secret of the certificate between members. Default: `<cluster>-ssl-internal`."
    )
    vault_secret_name: Name = setting(
        "", "Secret that configures the Vault keyring. Default: `<cluster>-vault`."
    )
    log_collector_secret_name: Name = setting(
        "", "Secret of the log collector's environment. Default: `<cluster>-log-collector`."
    )

    update_strategy: Literal["SmartUpdate", "RollingUpdate", "OnDelete"] = setting(
        "RollingUpdate",
        "How members are restarted: the writer last, by Kubernetes, or only when you delete them.",
    )
    upgrade_options: UpgradeOptions = setting(UpgradeOptions, "Automatic choice of images.")
    enable_volume_expansion: bool = setting(False, "Grow the claims when their request grows.")
    ignore_annotations: list[str] = setting(list, "Annotations of Services that others manage.")
    ignore_labels: list[str] = setting(list, "Labels of Services that others manage.")
    unsafe_flags: UnsafeFlags = setting(UnsafeFlags, "Safety checks to lift.")
    allow_unsafe_configurations: bool = setting(
        False,
        "Deprecated: sets all of unsafeFlags and, but for crVersion 1.15, "
        "turns TLS off unless `tls` asks for it.",
    )
    extensions: Extensions = setting(
        Extensions, "Settings of this collection. Remove them to return to Percona's operator."
    )

    unsupported: ClassVar = {
        "enableCRValidationWebhook": Unsupported(
            "cannot be true: there is no webhook, and every pass validates before it writes", False
        )
    }
