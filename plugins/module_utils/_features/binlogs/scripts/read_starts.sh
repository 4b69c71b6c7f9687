# shellcheck shell=sh
# Prints the last lines that note_start.sh has written.
test ! -e /var/lib/mysql/started-alone || tail -n 5 /var/lib/mysql/started-alone
