"""Which pods read a password into their environment, and so keep it until they restart."""

from __future__ import annotations

from collections.abc import Collection

from ...._base.objects import Object, dig

# The server's container needs these only while it starts, and is given them anew at each start.
_READ_AT_START = {("pxc", "root"), ("pxc", "operator"), ("pxc", "monitor")}


def held_keys(pod: Object, secrets: Collection[str]) -> set[str]:
    """The keys of those Secrets that the pod's running containers go on using."""
    return {
        reference["key"]
        for container in pod["spec"]["containers"]
        for variable in container.get("env", [])
        if (reference := dig(variable, "valueFrom", "secretKeyRef"))
        and reference.get("name") in secrets
        and (container["name"], reference["key"]) not in _READ_AT_START
    }
