"""Objects as a YAML stream that kubectl and PyYAML both read back unchanged."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from .._base.objects import Object

with suppress(ImportError):
    import yaml

# PyYAML leaves y, 1e3, 0o7 and 08 bare, and Kubernetes' parser takes them for other types.
_AMBIGUOUS = re.compile(r"[yYnN]|[-+.]*[0-9][-+.0-9a-fA-FoOxX_]*")
_NO_FOLDING = 2**30


def yaml_stream(objects: list[Object]) -> str:
    base: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)

    class Dumper(base):  # type: ignore[misc]
        pass

    Dumper.add_representer(str, _represent_text)
    # Through JSON, since parts that objects share would come out as anchors.
    return yaml.dump_all(
        json.loads(json.dumps(objects)),
        Dumper=Dumper,
        explicit_start=True,
        allow_unicode=True,
        width=_NO_FOLDING,
    )


def _represent_text(dumper: Any, text: str) -> Any:
    style = "|" if "\n" in text else "'" if _AMBIGUOUS.fullmatch(text) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)
