"""The files of scripts/. Written by `make generate`: do not edit."""

GUARD = r"""data=/var/lib/mysql record=/etc/founding-guard
saved() { sed -n "s/^$1: *//p" "$data/grastate.dat" 2>/dev/null; }
noted() { cat "$record/$1" 2>/dev/null; }
mark_unsafe() {
  printf '%s\n' '# GALERA saved state' 'version: 2.1' 'uuid:    00000000-0000-0000-0000-000000000000' \
    'seqno:   -1' 'safe_to_bootstrap: 0' >"$data/grastate.dat"
}
is_newest() {
  test ! -e "$record/awaitChoice" -a "$(saved uuid)" = "$(noted uuid)" &&
    test "$(saved seqno)" -ge "$(noted seqno)"
}
has_data() { test -d "$data/mysql" -a ! -e "$data/sst_in_progress"; }
peer_serves() { timeout 3 bash -c ': </dev/tcp/"$PXC_SERVICE"/3306' 2>/dev/null; }
trap 'exit 1' TERM
while test -e "$record/members" -a "$(noted founder)" != "$HOSTNAME"; do
  if has_data; then
    if test -z "$(saved uuid)"; then
      test ! -e "$record/uuid" -a "$(noted members)" = 1 || mark_unsafe
    elif test -e "$record/uuid" -a ! -e "$data/gvwstate.dat" && ! is_newest; then
      sed -i 's/^safe_to_bootstrap: *1/safe_to_bootstrap: 0/' "$data/grastate.dat"
    fi
    if test $# != 0 -a "$(saved safe_to_bootstrap)" = 1 && ! peer_serves; then
      echo "$(date +%s) $(tail -qn 1 "$data"/*.index 2>/dev/null | tr '\n' ' ')" >>"$data/started-alone"
    fi
    break
  fi
  if peer_serves; then
    mark_unsafe
    break
  fi
  echo 'holding back: this volume has no data, but the cluster has had some'
  sleep 1
done
exec "$@"
"""
