"""The files of scripts/. Written by `make generate`: do not edit."""

INSPECT_DISK = r"""cd /var/lib/mysql || exit
test -e sleep-forever && echo marker:asleep
test -e sleeps-for-disk-space && echo marker:ours
df -Pk .
"""

KEEP_OUT = r"""cd /var/lib/mysql || exit
test -e sleep-forever && exit
test -e sleeps-for-disk-space || ln grastate.dat sleeps-for-disk-space || touch sleeps-for-disk-space || exit
ln grastate.dat sleep-forever || touch sleep-forever
"""

LET_IN = r"""cd /var/lib/mysql && rm -f sleep-forever && rm -f sleeps-for-disk-space
"""
