#!/bin/bash
# Reads the ready members' host names, and reloads HAProxy if that changes its backends.
set -euo pipefail

source "${0%/*}/haproxy_config.sh"

mapfile -t ready < <(sort --version-sort --reverse)
echo "${#ready[@]}" >"$SHARED/AVAILABLE_NODES"

# A reload cuts every session, so a member that leaves keeps its line and just fails its check.
touch "$SHARED/members"
printf '%s\n' "${ready[@]}" |
	sort --version-sort --reverse --unique --output="$SHARED/members" - "$SHARED/members"
mapfile -t members <"$SHARED/members"

not_a_reader=
if [[ ${REPLICAS_SVC_ONLY_READERS:-false} != false ]]; then
	if is_first_member "${ready[-1]}"; then not_a_reader=${ready[-1]}; else not_a_reader=${ready[0]}; fi
fi

backends "$not_a_reader" "${members[@]}" >"$BACKENDS.new"
cmp --silent "$BACKENDS.new" "$BACKENDS" && exit 0
haproxy -c -f /opt/percona/haproxy-global.cfg -f "$BACKENDS.new" ||
	haproxy -c -f "$CUSTOM_GLOBAL" -f "$BACKENDS.new"
mv "$BACKENDS.new" "$BACKENDS"
echo "Reloading HAProxy with ${members[*]%%.*}"
# HAProxy may still be starting.
echo reload | socat - "UNIX-CONNECT:$MASTER_SOCKET,retry=50,interval=0.2"
