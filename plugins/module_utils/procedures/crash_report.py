"""What a member that does not answer SQL says of itself, by the container contract."""

from __future__ import annotations

import re
from dataclasses import replace

from .members import ZERO_UUID, Member, Phase, Position

RECOVERY_MARKER = "/tmp/recovery-case"

# Run in the pxc container; prints the markers that are present, then Galera's saved state.
# A server that listens on Galera's port (11D7) opens its tables only once it has found a primary.
INSPECT = f"""cd /var/lib/mysql
test -f {RECOVERY_MARKER} && echo marker:waiting
test -d mysql && echo marker:tables
test -e sst_in_progress && echo marker:transfer
grep -qs ':11D7 0*:0000 0A' /proc/net/tcp /proc/net/tcp6 && open=$(ls -l /proc/1/fd) &&
  case $open in *ibdata*) ;; *) echo marker:searching ;; esac
cat grastate.dat 2>/dev/null
true"""

# A signal to a server that already runs would mean something else.
SIGNAL = f"test ! -f {RECOVERY_MARKER} || kill -s USR1 1"

_BANNER = re.compile(r"#{53}LAST_LINE:[^:\s]+:(-?\d+):#{53}")
_RECOVERED = re.compile(r"Recovered position:? *([0-9a-f-]{36}):(-?\d+)")
_SAVED_UUID = re.compile(r"^uuid:\s*(\S+)", re.MULTILINE)


def read_crash_report(member: Member, volume: str, log: str) -> Member:
    """The member, given the output of INSPECT and the end of its log."""
    markers = set(re.findall(r"^marker:(\w+)$", volume, re.MULTILINE))
    banner = _BANNER.findall(log)
    if "transfer" in markers:
        return replace(member, phase=Phase.EMPTY, detail="its state transfer has not ended")
    if "tables" not in markers:
        return replace(member, phase=Phase.EMPTY)
    if "searching" in markers:
        return replace(member, phase=Phase.SEARCHING)
    if "waiting" not in markers or not banner:
        return member
    seqno = int(banner[-1])
    saved = _SAVED_UUID.findall(volume)
    if not saved:
        return replace(member, phase=Phase.EMPTY, detail="it has no Galera state")
    recovered = [uuid for uuid, number in _RECOVERED.findall(log) if int(number) == seqno]
    return replace(
        member,
        phase=Phase.CRASHED,
        position=Position((recovered or saved)[-1], seqno),
        suspect=saved[0] == ZERO_UUID,
        detail="",
    )
