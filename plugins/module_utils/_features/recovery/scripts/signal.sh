# shellcheck shell=sh
# Tells a waiting member to start the cluster. A server that runs would take it for something else.
test -f /tmp/recovery-case || exit 0
data=/var/lib/mysql
. ../../../_core/scripts/note_start.sh
kill -s USR1 1
