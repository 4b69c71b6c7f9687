"""The files of scripts/. Written by `make generate`: do not edit."""

SIGNAL = r"""test -f /tmp/recovery-case || exit 0
data=/var/lib/mysql
echo "$(date +%s) $(tail -qn 1 "$data"/*.index 2>/dev/null | tr '\n' ' ')" >>"$data/started-alone"
kill -s USR1 1
"""

SIGNAL_ANEW = r"""test -f /tmp/recovery-case || exit 0
cd /var/lib/mysql || exit
if test -s grastate.dat && ! grep -q 00000000-0000-0000-0000-000000000000 grastate.dat; then
  sed -i 's/^uuid:.*/uuid:    00000000-0000-0000-0000-000000000000/; s/^seqno:.*/seqno:   -1/' grastate.dat || exit
fi
kill -s USR1 1
"""
