"""Lists the fields of the embedded Kubernetes types, from the Python client's models.

Importing those models takes longer than all other validation, so a table of them is shipped.
"""

from __future__ import annotations

import re
import textwrap
from typing import Annotated, get_args, get_origin

from ansible_collections.pxc.k8s.plugins.module_utils._spec import kubernetes_types
from kubernetes import client

# The models call a quantity `str`, and an integer-or-string `object`.
QUANTITIES = {"limits", "requests", "capacity", "allocatedResources", "sizeLimit", "divisor"}

HEADER = '''"""The fields of embedded Kubernetes types. Written by `make generate`: do not edit.

Each is `name:type`. `!` marks a required one, `[type]` is a list and `{type}` a map.
"""

from __future__ import annotations

# fmt: off
FIELDS = {
'''


def render() -> str:
    aliases = [each for each in vars(kubernetes_types).values() if get_origin(each) is Annotated]
    pending = [get_args(alias)[1].name for alias in aliases]
    table: dict[str, str] = {}
    while pending:
        name = pending.pop()
        if name not in table:
            table[name] = " ".join(_fields(name))
            pending += re.findall(r":[\[{]?([A-Z]\w+)", table[name])
    return HEADER + "".join(_entry(name, table[name]) for name in sorted(table)) + "}\n"


def _fields(type_name: str) -> list[str]:
    # The client puts the API group before a name that two groups use.
    model = getattr(client, f"V1{type_name}", None) or getattr(client, f"CoreV1{type_name}")
    required = {
        field.serialization_alias or name
        for name, field in model.model_fields.items()
        if field.is_required()
    }
    return [
        f"{name}{'!' * (name in required)}:{_kind(name, model.openapi_types[attribute])}"
        for attribute, name in model.attribute_map.items()
    ]


def _kind(name: str, declared: str) -> str:
    kind = re.sub(r"(?i)^dict\[str, (\w+)\]$", r"{\1}", declared)
    kind = re.sub(r"(?i)^list", "", kind)
    kind = re.sub("(Core)?V1", "", kind).replace("datetime", "str")
    if name in QUANTITIES:
        return kind.replace("str", "quantity")
    return "port" if (name, kind) == ("port", "object") else kind


def _entry(name: str, fields: str) -> str:
    line = f'    "{name}": "{fields}",\n'
    if len(line) <= 100:
        return line
    parts = '"\n        "'.join(f"{part} " for part in textwrap.wrap(fields, 88))
    return f'    "{name}":\n        "{parts.rstrip()}",\n'
