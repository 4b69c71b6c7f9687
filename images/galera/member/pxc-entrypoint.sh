#!/bin/bash
# Starts a member: founds the cluster, joins it, or waits to be chosen after a full crash.
set -euo pipefail

source "${0%/*}/member-state.sh"
source "${0%/*}/member-config.sh"
source "${0%/*}/system-accounts.sh"
source "${0%/*}/full-crash.sh"

# Unlike sleep, this lets a trap run at once.
pause() {
	sleep "$1" &
	wait $!
}

time_zones_sql() {
	# Logging these rows would add 16 MB to every backup and state transfer.
	echo 'ALTER TABLE time_zone_transition TRANSACTIONAL = 0;'
	mariadb-tzinfo-to-sql /usr/share/zoneinfo 2>/dev/null
	echo 'ALTER TABLE time_zone_transition TRANSACTIONAL = 1;'
}

create_data_directory() {
	local staging=$DATADIR/sst-xb-tmpdir sql=/tmp/first-start.sql
	echo 'Initializing database'
	python3 -m pxc_image.data_directory
	{
		echo 'USE mysql;'
		[[ -n ${MYSQL_INITDB_SKIP_TZINFO:-} ]] || time_zones_sql
		echo "DELETE FROM global_priv WHERE user = '' OR user = 'root';"
		echo 'DELETE FROM proxies_priv;'
		system_accounts_sql
	} >"$sql"
	mariadb-install-db --datadir="$staging" --extra-file="$sql" --skip-test-db --skip-name-resolve \
		--auth-root-authentication-method=normal --wsrep-on=OFF --skip-log-bin >/dev/null
	# mysql/ is the sign of a whole data directory, so it arrives last.
	find "$staging" -mindepth 1 -maxdepth 1 ! -name mysql -exec mv --target-directory="$DATADIR" {} +
	mv "$staging/mysql" "$DATADIR"
	rm -r "$staging" "$sql"
	echo 'Database initialized'
}

sleep_while_asked() {
	[[ -f $SLEEP_FOREVER ]] || return 0
	echo "Sleeping until $SLEEP_FOREVER is removed"
	while [[ -f $SLEEP_FOREVER ]]; do pause 1; done
	exit 0
}

# A killed member that returns before the others have given up on it stalls their writes
# for a second time. They refuse its address for gmcast.time_wait after that.
wait_until_missed() {
	local members="SHOW GLOBAL STATUS LIKE 'wsrep_incoming_addresses'"
	while [[ $(monitor_query "$primary" 2 "$members") == *[[:space:],]"$NODE_NAME":* ]]; do
		pause 0.5
	done
	pause 2
}

start_server() {
	if [[ -e /opt/percona/hookscript/hook.sh ]]; then
		# Hooks are written for a shell that allows unset variables.
		set +u
		# shellcheck source=/dev/null
		source /opt/percona/hookscript/hook.sh
	fi
	if [[ -f /etc/mysql/init-file/init.sql ]]; then
		server+=(--init-file=/etc/mysql/init-file/init.sql)
	fi
	exec "${server[@]}" "$@"
}

[[ ${1:-} == mysqld ]] || exec "$@"
server=(mariadbd "${@:2}")

trap 'exit 143' TERM
rm -rf "$RECOVERY_CASE" "$SST_IN_PROGRESS" "$DATADIR/sst-xb-tmpdir"
echo startup >"$STATE_FILE"

until addresses=$(member_addresses); do pause 0.2; done
mapfile -t peers < <(grep --invert-match --line-regexp --fixed-strings "$NODE_IP" <<<"$addresses")
echo "Peers: ${peers[*]:-none}"
write_node_config "${peers[@]}"
server+=("--wsrep-provider-options=$(provider_options)")

sleep_while_asked
find_position
if ((${#peers[@]} == 0)) && [[ ! -d $DATADIR/mysql ]]; then
	create_data_directory
fi
if may_have_missed_writes; then
	find_primary || wait_to_be_chosen
	[[ ! -f $DATADIR/gvwstate.dat ]] || wait_until_missed
fi
start_server
