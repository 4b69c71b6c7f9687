# shellcheck shell=bash disable=SC2034
# The marker files, and asking a member for its Galera state.

DATADIR=/var/lib/mysql
RECOVERY_CASE=/tmp/recovery-case
SLEEP_FOREVER=$DATADIR/sleep-forever
SST_IN_PROGRESS=$DATADIR/sst_in_progress
RECOVERY_LOG=$DATADIR/wsrep_recovery_verbose.log
STATE_FILE=${MYSQL_STATE_FILE:-$DATADIR/mysql.state}
SECRETS=/etc/mysql/mysql-users-secret

# Replaces its subshell by a client that runs $3 as monitor on host $1, within $2 seconds.
monitor_query() {
	local password
	IFS= read -rd '' password <"$SECRETS/monitor" || true
	# The certificate is not checked, and loading the system's CAs would be most of the cost.
	MYSQL_PWD=$password SSL_CERT_FILE=/dev/null OPENSSL_CONF=/dev/null exec timeout "$2" \
		mariadb --no-defaults --host="$1" --port=33062 --user=monitor --skip-column-names \
		--execute="SET wsrep_sync_wait = 0; $3"
}

# Prints "<cluster status> <local state>" of host $1, such as "Primary 4", within $2 seconds.
galera_state() {
	local answer status state
	answer=$(monitor_query "$1" "$2" "SHOW GLOBAL STATUS LIKE 'wsrep_cluster_status';
		SHOW GLOBAL STATUS LIKE 'wsrep_local_state'") || return
	{ read -r _ status && read -r _ state; } <<<"$answer" && echo "$status $state"
}

# Like galera_state for this member, inside a probe's timeout of $1 seconds.
own_state() {
	galera_state 127.0.0.1 "$(($1 > 1 ? $1 - 1 : 1))" || return
	# The first answer ends the start-up that the liveness probe sits out.
	[[ $(<"$STATE_FILE") == ready ]] || echo ready >"$STATE_FILE"
}

# The addresses behind the headless Service. Fails while it has none.
member_addresses() {
	getent ahosts "$PXC_SERVICE" | awk '$2 == "STREAM" { print $1 }' | sort --unique | grep .
}
