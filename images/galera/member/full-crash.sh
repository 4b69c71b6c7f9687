# shellcheck shell=bash disable=SC2154
# The member's side of the full-crash protocol. Operators parse the lines printed here.

GRASTATE=$DATADIR/grastate.dat

saved_state() {
	[[ ! -f $GRASTATE ]] || awk -v key="$1:" '$1 == key { print $2 }' "$GRASTATE"
}

# Sets seqno: -1 without data, else from grastate.dat after a clean stop, else from InnoDB.
find_position() {
	local recovered position
	seqno=-1
	[[ -d $DATADIR/mysql ]] || return 0
	seqno=$(saved_state seqno)
	if [[ ${seqno:=-1} != -1 ]]; then
		echo "Skipping wsrep-recover for $(saved_state uuid):$seqno pair"
		echo "Assigning $(saved_state uuid):$seqno to wsrep_start_position"
		return
	fi
	rm -f "$RECOVERY_LOG"
	"${server[@]}" --wsrep-recover --log-error="$RECOVERY_LOG" || true
	recovered=$(sed -n 's/.*WSREP: Recovered position: *//p' "$RECOVERY_LOG")
	if [[ -z $recovered ]]; then
		cat "$RECOVERY_LOG" >&2
		echo "WSREP: Failed to recover position: $(grep -m 1 -F '[ERROR]' "$RECOVERY_LOG")" >&2
		exit 1
	fi
	rm "$RECOVERY_LOG"
	server+=("--wsrep-start-position=$recovered")
	# MariaDB appends its own GTID after a comma.
	position=${recovered%%,*}
	seqno=${position##*:}
	echo "[Note] WSREP: Recovered position: $position"
}

# False only for a new member, and for the last one to stop when it is the first to return.
may_have_missed_writes() {
	[[ -f $DATADIR/gvwstate.dat ]] && return
	[[ -f $GRASTATE ]] || return
	[[ ! -d $DATADIR/mysql || $(saved_state safe_to_bootstrap) != 1 || ${#peers[@]} != 0 ]]
}

# Sets primary to the address of a Synced member of the primary component, if there is one.
find_primary() {
	for primary in $(member_addresses); do
		[[ $primary != "$NODE_IP" ]] || continue
		[[ $(galera_state "$primary" 2 2>/dev/null) != 'Primary 4' ]] || return 0
	done
	return 1
}

print_banner() {
	local rule='#####################################################' namespace
	IFS=. read -r _ _ namespace _ <<<"$NODE_NAME"
	cat <<-EOF
		${rule}FULL_PXC_CLUSTER_CRASH:$NODE_NAME$rule
		No member is serving. The cluster has to start again from the one with the newest data,
		which is the one whose log shows the highest sequence number.
		It is $NODE_NAME node with sequence number (seqno): $seqno
		With spec.pxc.autoRecovery on, the operator makes that choice.
		To choose this member yourself, run:
		kubectl -n $namespace exec $HOSTNAME -c pxc -- sh -c 'kill -s USR1 1'
		${rule}LAST_LINE:$NODE_NAME:$seqno:$rule
	EOF
}

bootstrap() {
	echo 'Recovery is in progress: starting the cluster from this member'
	rm -f "$RECOVERY_CASE"
	write_node_config
	[[ ! -s $GRASTATE ]] || sed -i 's/^safe_to_bootstrap: 0/safe_to_bootstrap: 1/' "$GRASTATE"
	start_server
}

# Never returns: SIGUSR1 starts the cluster from here, and a primary elsewhere ends the container.
wait_to_be_chosen() {
	local chosen=false
	trap 'chosen=true' USR1
	touch "$RECOVERY_CASE"
	pause 3 || true
	print_banner
	until $chosen; do
		if find_primary; then
			rm -f "$RECOVERY_CASE"
			exit 0
		fi
		$chosen || pause 1 || true
	done
	bootstrap
}
