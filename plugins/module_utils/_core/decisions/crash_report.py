"""What a member that does not answer SQL says of itself, by the container contract."""

from __future__ import annotations

import re
from dataclasses import replace

from .members import ZERO_UUID, Member, Phase, Position

RECOVERY_MARKER = "/tmp/recovery-case"
# Galera logs this and then neither joins nor exits.
GAVE_UP_JOINING = "node restart required"


_BANNER = re.compile(r"#{53}LAST_LINE:[^:\s]+:(-?\d+):#{53}")
_RECOVERED = re.compile(r"Recovered position:? *([0-9a-f-]{36}):(-?\d+)")
_SAVED_UUID = re.compile(r"^uuid:\s*(\S+)", re.MULTILINE)
_LAST_STANDING = re.compile(r"^safe_to_bootstrap:\s*1", re.MULTILINE)
GUARD_CONTAINER = "founding-guard"
HOLDING = "holding back: this volume has no data, but the cluster has had some"


def read_crash_report(member: Member, volume: str, log: str) -> Member:
    """The member, given the output of INSPECT and the end of its log."""
    markers = set(re.findall(r"^marker:(\w+)$", volume, re.MULTILINE))
    saved = next(iter(_SAVED_UUID.findall(volume)), "")
    # The entrypoint removes the transfer's marker. Only a primary component leaves a view behind.
    wiped = "tables" not in markers and "view" in markers and saved == ZERO_UUID
    if "transfer" in markers or wiped:
        detail = "its state transfer has not ended"
        return replace(member, phase=Phase.EMPTY, mid_transfer=True, detail=detail)
    if "tables" not in markers:
        return replace(member, phase=Phase.EMPTY)
    if "searching" in markers:
        return replace(member, phase=Phase.SEARCHING)
    banner = _BANNER.findall(log)
    if "waiting" not in markers or not banner:
        return member
    seqno = int(banner[-1])
    recovered = [uuid for uuid, number in _RECOVERED.findall(log) if int(number) == seqno]
    if not (recovered or saved):
        return replace(member, phase=Phase.UNREADABLE)
    suspect = saved in ("", ZERO_UUID)
    return replace(
        member,
        phase=Phase.CRASHED,
        position=Position(recovered[-1] if recovered else saved, seqno),
        suspect=suspect,
        last_standing=not suspect and bool(_LAST_STANDING.search(volume)),
        detail="",
    )
