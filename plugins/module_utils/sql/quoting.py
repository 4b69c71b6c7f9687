"""Users' text as SQL. Sessions and the init file clear sql_mode, so backslashes always escape."""

from __future__ import annotations

_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "''", "\0": "\\0", "\n": "\\n", "\r": "\\r", "\x1a": "\\Z"}
)
_WILDCARDS = str.maketrans({"\\": "\\\\", "_": "\\_", "%": "\\%"})


def literal(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def account(user: str, host: str) -> str:
    return f"{literal(user)}@{literal(host)}"


def grant_scope(database: str | None) -> str:
    """One database, or all. GRANT reads a name as a pattern, where `a_b` would cover `axb`."""
    return "*.*" if database is None else f"{identifier(database.translate(_WILDCARDS))}.*"
