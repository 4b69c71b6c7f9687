"""Ansible's values as plain JSON."""

from __future__ import annotations

import json
from typing import Any


def plain(value: Any) -> Any:
    """JSON's own types, as a shipped module would get them, free of Ansible's tags and proxies."""
    return json.loads(json.dumps(value, default=str))
