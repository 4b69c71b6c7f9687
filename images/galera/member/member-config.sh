# shellcheck shell=bash
# This member's identity, peers and certificates as server options.

read -r NODE_IP _ < <(hostname --all-ip-addresses)
NODE_NAME=$(hostname --fqdn)
CLUSTER_NAME=${HOSTNAME%-*}
ORDINAL=${HOSTNAME##*-}
read -r TLS_CA TLS_CERT TLS_KEY < <(python3 -m pxc_image.certificates)

# Takes the peers' addresses. With none, the member founds a cluster.
write_node_config() {
	local addresses=$*
	# One server_id and domain for the whole cluster make a GTID the same on every member.
	# Writes that bypass Galera go to a domain of the member's own.
	# A donor fails the proxies' check, so the first one asked is not the usual writer.
	cat >/tmp/node.cnf <<-EOF
		[mysqld]
		server_id = $CLUSTER_HASH
		wsrep_gtid_domain_id = $CLUSTER_HASH
		gtid_domain_id = $((10#$CLUSTER_HASH * 100 + ORDINAL))
		wsrep_cluster_name = $CLUSTER_NAME
		wsrep_cluster_address = gcomm://${addresses// /,}
		wsrep_node_name = $HOSTNAME
		wsrep_node_address = $NODE_IP
		wsrep_node_incoming_address = $NODE_NAME:3306
		wsrep_sst_donor = $CLUSTER_NAME-$((ORDINAL == 1 ? 2 : 1)),
	EOF
	if [[ -n $TLS_KEY ]]; then
		printf '%s\n' "ssl_ca = $TLS_CA" "ssl_cert = $TLS_CERT" "ssl_key = $TLS_KEY" >>/tmp/node.cnf
	fi
	if [[ ${IS_LOGCOLLECTOR:-} == yes ]]; then
		echo "log_error = $LOG_DATA_DIR/mysqld-error.log" >>/tmp/node.cnf
	fi
}

# Galera takes one string, so a user's own would otherwise switch TLS off.
provider_options() {
	# Writes pause while the membership changes, for a few of these periods.
	local options='pc.weight=10;evs.join_retrans_period=PT0.25S;gmcast.time_wait=PT1S' custom
	if [[ -n $TLS_KEY ]]; then
		options+=";socket.ssl=yes;socket.ssl_ca=$TLS_CA;socket.ssl_cert=$TLS_CERT;socket.ssl_key=$TLS_KEY"
	fi
	custom=$(my_print_defaults --mysqld | sed -n 's/^--wsrep[-_]provider[-_]options=//p' | tail -n 1)
	echo "$options${custom:+;$custom}"
}
