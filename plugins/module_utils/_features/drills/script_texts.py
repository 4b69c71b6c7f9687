"""The files of scripts/. Written by `make generate`: do not edit."""

CHECK = r"""set -euo pipefail
fail() { echo "ERROR: $*"; exit 1; }
sql() { mysql --no-defaults --socket="$RUN/drill.sock" --user=root --binary-mode --batch \
  --default-character-set=utf8mb4 --skip-column-names "$@"; }

options=(--datadir="$DATA" --socket="$RUN/drill.sock" --pid-file="$RUN/drill.pid"
  --log-error="$RUN/drill.log" --skip-networking --skip-grant-tables --skip-log-bin
  --innodb-buffer-pool-size=128M --loose-wsrep-provider=none --loose-wsrep-on=OFF
  --loose-mysqlx=OFF --loose-skip-slave-start --loose-skip-replica-start)
vault=/etc/mysql/vault-keyring-secret/keyring_vault.conf
if [[ -f $vault && $(mysqld --version) =~ Ver\ (5\.7|8\.0) ]]; then
  options+=(--early-plugin-load=keyring_vault.so --keyring-vault-config="$vault")
elif [[ -f $vault ]]; then
  echo -n '{"components": "file://component_keyring_vault"}' >"$DATA/mysqld.my"
  cp "$vault" "$DATA/component_keyring_vault.cnf"
fi
[[ -d $DATA/mysql ]] || fail 'the backup holds no database'
mysqld "${options[@]}" &
server=$!
trap 'kill -s KILL $server 2>/dev/null || true' EXIT
until refusal=$(sql --execute='DO 1' 2>&1); do
  [[ $refusal =~ ERROR\ 20(02|13) ]] || fail "the server cannot be asked: $refusal"
  kill -0 $server 2>/dev/null ||
    fail "the server does not start: $(grep -m 1 -F '[ERROR]' "$RUN/drill.log")"
  sleep 0.2
done

sql --raw >"$RUN/checks.sql" <<'SQL'
SELECT CONCAT('CHECK TABLE `', REPLACE(table_schema, '`', '``'), '`.`',
  REPLACE(table_name, '`', '``'), '`;')
FROM information_schema.tables WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
  AND table_schema NOT IN ('information_schema', 'performance_schema')
SQL
sql <"$RUN/checks.sql" >"$RUN/checked" 2>&1 || fail "checking tables: $(tail -n 1 "$RUN/checked")"
damage=$(grep -i -m 1 $'\tcheck\terror\t' "$RUN/checked" || true)
[[ -z $damage ]] || fail "a table is damaged: ${damage//$'\t'/ }"
result="$(grep -c $'\tcheck\tstatus\t' "$RUN/checked") tables are sound"

if [[ -n ${QUERY:-} ]]; then
  sql <<<"$QUERY" >"$RUN/answer" 2>"$RUN/refusal" ||
    fail "the query failed: $(grep -m 1 ^ERROR "$RUN/refusal")"
  answer=$(head -n 1 "$RUN/answer" | cut -f 1 | cut -c 1-100)
  [[ -s $RUN/answer && $answer != 0 && $answer != NULL ]] ||
    fail "the query gave ${answer:-no row}"
  result+=", and the query gave $answer"
fi
echo "$result"
"""
