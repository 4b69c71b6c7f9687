# shellcheck shell=bash disable=SC2034
# The files that HAProxy and pxc-monit share, and the backends for a list of members.

SHARED=/etc/haproxy/pxc
BACKENDS=$SHARED/haproxy.cfg
MASTER_SOCKET=$SHARED/haproxy-main.sock
CUSTOM_GLOBAL=/etc/haproxy-custom/haproxy-global.cfg
DEFAULT_OPTIONS='resolvers kubernetes check inter 10000 rise 1 fall 2 weight 1 on-marked-down shutdown-sessions'

is_first_member() {
	[[ ${1%%.*} == *-0 ]]
}

backend() {
	printf '%s\n' "backend $1" '  mode tcp' '  option srvtcpka' '  balance roundrobin'
}

# Takes the host, the port and further options.
server() {
	local proxy_protocol=
	[[ ${IS_PROXY_PROTOCOL:-} != yes || $2 != 3306 ]] || proxy_protocol=send-proxy-v2
	echo "  server ${1%%.*} $1:$2 ${HA_SERVER_OPTIONS:-$DEFAULT_OPTIONS} $proxy_protocol ${*:3}"
}

# Only galera-nodes runs the check; the other backends follow its verdict.
tracking() {
	echo "no-check track galera-nodes/${1%%.*}"
}

# Member 0 takes the writes whenever it is up. The others stand by in the order given.
writer_role() {
	if is_first_member "$1"; then echo on-marked-up shutdown-backup-sessions; else echo backup; fi
}

# Takes the host to leave out of the readers, or '', and then all hosts, highest ordinal first.
backends() {
	local not_a_reader=$1 host
	shift
	backend galera-nodes
	printf '%s\n' '  option external-check' '  external-check command /opt/percona/haproxy_check_pxc.sh'
	for host; do server "$host" 3306 "$(writer_role "$host")"; done
	backend galera-admin-nodes
	for host; do server "$host" 33062 "$(writer_role "$host")" "$(tracking "$host")"; done
	backend galera-mysqlx-nodes
	for host; do server "$host" 33060 "$(writer_role "$host")" "$(tracking "$host")"; done
	backend galera-replica-nodes
	for host; do
		[[ $host == "$not_a_reader" ]] || server "$host" 3306 "$(tracking "$host")"
	done
}
