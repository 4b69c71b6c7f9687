# shellcheck shell=sh disable=SC2154
# Notes when this member started the cluster, and its last binlog until then.
echo "$(date +%s) $(tail -qn 1 "$data"/*.index 2>/dev/null | tr '\n' ' ')" >>"$data/started-alone"
