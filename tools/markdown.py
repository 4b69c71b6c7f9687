"""What the generated pages share."""

from __future__ import annotations

from typing import Any


def notice(source: str) -> str:
    return f"<!-- Written by `make generate` from plugins/module_utils/{source}. Do not edit. -->"


def table(heading: str, columns: list[str], rows: list[list[Any]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in [columns, *rows]]
    lines.insert(1, "|" + "---|" * len(columns))
    return "\n".join([f"## {heading}", "", *lines, ""])
