"""The script that says where a stored backup ends, and which binlogs a store has.

decisions/survey.py reads what it prints.
"""

from __future__ import annotations

from urllib.parse import quote

from ...._base.objects import Object
from ...backups.manifests.storage import parse_destination
from ...binlogs.manifests.store_requests import ASK

# The bundled collector names a file after its transactions. Percona's puts them in a second object,
# which costs a request, so only those around the target are read: its server shows any hole itself.
SURVEY = (
    ASK
    + r"""summary=$1 holder=$2 folder=$3 folder_path=$4 until=$5
ask GET "$summary"
[[ $status == 200 || $status == 404 ]] || fail "cannot read the backup's sst_info ($(refusal))"
position=$(sed -n 's/.*galera-gtid=\([0-9a-f-]*:[0-9]*\).*/\1/p' <<<"$answer")
gtid=$(sed -n 's/^binlog-gtid=\([0-9-]*\).*/\1/p' <<<"$answer")
echo "backup ${position:--} ${gtid:--}"

S3_BUCKET=$BINLOG_S3_BUCKET_URL ENDPOINT=$BINLOG_S3_ENDPOINT DEFAULT_REGION=$BINLOG_S3_REGION
ACCESS_KEY_ID=$BINLOG_ACCESS_KEY_ID SECRET_ACCESS_KEY=$BINLOG_SECRET_ACCESS_KEY
AZURE_ENDPOINT=$BINLOG_AZURE_ENDPOINT AZURE_STORAGE_ACCOUNT=$BINLOG_AZURE_STORAGE_ACCOUNT
AZURE_ACCESS_KEY=$BINLOG_AZURE_ACCESS_KEY
choose_store
stored=$(names "$holder" "${folder}binlog_")
awk -F_ -v history="${position%:*}" -v start="${gtid##*-}" '
  NF == 5 && ($3 == history ? $5 + 0 >= start + 0 : !seen[$3]++) { print "binlog", $0 }
' <<<"$stored"
near=$(awk -F_ -v until="$until" '
  /-gtid-set$/ && $2 + 0 < until + 0 { before[n++ % 10] = $0; next }
  /-gtid-set$/ && after++ < 10 { print }
  END { for (i in before) print before[i] }
' <<<"$stored")
for name in $near; do
  transactions=$(content "$folder_path$name" | tr -d ' \r\n')
  echo "binlog $name $transactions"
done
echo end
"""
)

_NEVER = 2**53


def survey_arguments(source: Object, binlogs: Object, until: int | None) -> list[str]:
    """`until` is the time of the target, if it has one."""
    backup, kind = parse_destination(source["destination"]), binlogs["storage_type"]
    place = binlogs[kind]["bucket" if kind == "s3" else "container"]
    holder, *folders = filter(None, place.removeprefix("s3://").split("/"))
    folder = "".join(f"{part}/" for part in folders)
    summary = f"/{backup.holder}/{backup.path}.sst_info/sst_info.{0:020}"
    return [quote(summary), holder, folder, quote(f"/{holder}/{folder}"), str(until or _NEVER)]
