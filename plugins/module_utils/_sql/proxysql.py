"""ProxySQL's admin interface."""

from __future__ import annotations

from .session import Session

ADMIN_PORT = 6032
ADMIN_USER = "proxyadmin"
_WRITER_HOSTGROUP = 11


def writer_host(admin: Session) -> str | None:
    host = admin.value(
        "SELECT hostname FROM runtime_mysql_servers"
        f" WHERE hostgroup_id = {_WRITER_HOSTGROUP} AND status = 'ONLINE' ORDER BY weight DESC"
    )
    return None if host is None else str(host)


def set_monitor_password(admin: Session, password: str) -> None:
    _set_variables(admin, "MYSQL", {"mysql-monitor_password": password})


def set_admin_password(admin: Session, password: str) -> None:
    credentials = f"{ADMIN_USER}:{password}"
    _set_variables(
        admin, "ADMIN", {"admin-admin_credentials": credentials, "admin-cluster_password": password}
    )


PASSWORD_SETTERS = {"monitor": set_monitor_password, ADMIN_USER: set_admin_password}


def _set_variables(admin: Session, module: str, values: dict[str, str]) -> None:
    for name, value in values.items():
        # This is SQLite, where a backslash is an ordinary character.
        quoted = value.replace("'", "''")
        admin.query(
            f"UPDATE global_variables SET variable_value = '{quoted}'"
            f" WHERE variable_name = '{name}'"
        )
    admin.query(f"LOAD {module} VARIABLES TO RUNTIME")
    admin.query(f"SAVE {module} VARIABLES TO DISK")
