#!/bin/bash
# Gives restored data this cluster's system passwords, and makes it found a new cluster.
set -euo pipefail

source "${0%/*}/member-state.sh"
source "${0%/*}/system-accounts.sh"

if [[ ! -d $DATADIR/mysql ]]; then
	echo "ERROR: $DATADIR holds no restored data" >&2
	exit 1
fi
system_accounts_sql | mariadbd --bootstrap --wsrep-on=OFF --skip-log-bin
rm -f "$DATADIR/grastate.dat" "$DATADIR/gvwstate.dat"
echo 'The system accounts match the Secret'
