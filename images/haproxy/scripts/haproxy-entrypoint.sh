#!/bin/bash
# Starts HAProxy, or the sidecar's command, after the hook script.
set -e

source "${0%/*}/haproxy_config.sh"

if [[ $1 == haproxy ]]; then
	# Until pxc-monit has found members, the backends are empty.
	(set -o noclobber && backends '' >"$BACKENDS") 2>/dev/null || true
	global=/opt/percona/haproxy-global.cfg
	if [[ -f $CUSTOM_GLOBAL ]]; then
		if haproxy -c -f "$CUSTOM_GLOBAL" -f "$BACKENDS"; then
			global=$CUSTOM_GLOBAL
		else
			echo "The custom config $CUSTOM_GLOBAL is not valid and will be ignored."
		fi
	fi
	set -- "$@" -W -db -f "$global" -f "$BACKENDS" -p "$SHARED/haproxy.pid" -S "$MASTER_SOCKET"
fi

if [[ -e /opt/percona/hookscript/hook.sh ]]; then
	# shellcheck source=/dev/null
	source /opt/percona/hookscript/hook.sh
fi
exec "$@"
