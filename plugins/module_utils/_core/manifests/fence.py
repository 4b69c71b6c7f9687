"""How the first member keeps clients out while it runs on data that may yet be taken back.

It listens on another port from its very start, as `read_only` alone lets `root` write. The probes
and the replay use the admin port, which stays.
"""

from __future__ import annotations

from ..._base.objects import Object

FENCED_PORT = 33069
_MOVED = f"--port={FENCED_PORT}"
# Stored events would write too, and do again what the binlogs already hold.
_OPTIONS = (_MOVED, "--loose-mysqlx=OFF", "--read-only=ON", "--event-scheduler=OFF")


def with_fence(stateful_set: Object) -> Object:
    template = stateful_set["spec"]["template"]
    containers = [
        entry | {"args": [*entry["args"], *_OPTIONS]} if entry["name"] == "pxc" else entry
        for entry in template["spec"]["containers"]
    ]
    template = template | {"spec": template["spec"] | {"containers": containers}}
    return stateful_set | {"spec": stateful_set["spec"] | {"template": template}}


def is_fenced(pod: Object) -> bool:
    return any(_MOVED in entry.get("args", []) for entry in pod["spec"]["containers"])
