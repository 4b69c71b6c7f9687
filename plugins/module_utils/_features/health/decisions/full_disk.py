"""Taking a member with a full disk out of the cluster, and letting it back in.

Such a member stops applying, and flow control then stops every commit. It is kept out by the file
`sleep-forever`, which both Percona's entrypoint and the bundled one obey.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...._core.decisions.members import Member
from ...volumes.decisions import Usage, read_usage
from .vitals import Vitals

_MIB = 2**20


class Disk(NamedTuple):
    usage: Usage
    asleep: bool = False
    kept_out: bool = False

    @property
    def is_full(self) -> bool:
        return self.usage.available < min(sum(self.usage) // 100, 64 * _MIB)

    @property
    def has_room(self) -> bool:
        """Far above `is_full`, so that what a restart frees does not bring the member back."""
        return self.usage.available >= min(sum(self.usage) // 20, 1024 * _MIB)


def read_disk(output: str) -> Disk | None:
    """From the output of INSPECT."""
    usage = read_usage(output)
    return usage and Disk(usage, "marker:asleep" in output, "marker:ours" in output)


def obstacle_to_leaving(name: str, members: Sequence[Member], vitals: Mapping[str, Vitals]) -> str:
    """Why the others cannot go on without this member, if so. It leaves without a goodbye."""
    histories = {member.name: member.position.uuid for member in members if member.position}
    sound = [
        vitals[member.name]
        for member in members
        if member.name in vitals.keys() - {name}
        and member.is_well
        and not vitals[member.name].stuck
        and histories.get(member.name) == histories.get(name)
    ]
    if 2 * len(sound) <= max(seen.group_size for seen in vitals.values()):
        return "the others would have no quorum"
    if max(seen.committed for seen in sound) < vitals[name].committed:
        return "it holds transactions that no other member has applied"
    return ""
