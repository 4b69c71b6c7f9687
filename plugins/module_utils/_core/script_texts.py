"""The files of scripts/. Written by `make generate`: do not edit."""

INSPECT_MEMBER = r"""cd /var/lib/mysql || exit
test -f /tmp/recovery-case && echo marker:waiting
test -d mysql && echo marker:tables
test -e sst_in_progress && echo marker:transfer
test -e gvwstate.dat && echo marker:view
grep -qs ':11D7 0*:0000 0A' /proc/net/tcp /proc/net/tcp6 && open=$(ls -l /proc/1/fd) &&
  case $open in *ibdata*) ;; *) echo marker:searching ;; esac
cat grastate.dat 2>/dev/null
true
"""
