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


def exact_pattern(database: str) -> str:
    """GRANT reads a database's name as a pattern, in which `a_b` would cover `axb` too."""
    return database.translate(_WILDCARDS)
