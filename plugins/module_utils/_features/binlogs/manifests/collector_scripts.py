"""What a pass runs in the binlog collector's container, which has the way to the store."""

from __future__ import annotations

from .store_requests import ASK

GAP_FILE = "/tmp/gap-detected"
# Percona's collector keeps each file's GTID set in an object of its own, which takes a request.
MOST_SETS = 40


# Takes a time in seconds. Percona's sets are read from a few files before it on.
LIST = (
    """place=${S3_BUCKET_URL:-$AZURE_CONTAINER_PATH} S3_BUCKET=$S3_BUCKET_URL
place=${place%/}
"""
    + ASK
    + f"""bucket=${{place%%/*}} folder=${{place#"$bucket"}} folder=${{folder#/}}
listed=$(names "$bucket" "${{folder:+$folder/}}binlog_")
before=() after=()
for name in $listed; do
  time=${{name#binlog_}} time=${{time%%_*}}
  if [[ $name != *-gtid-set ]]; then
    [[ $name != *-* ]] || echo "binlog $name"
  elif ((10#$time <= $1)); then
    before+=("$name")
  else
    after+=("$name")
  fi
done
((${{#before[@]}} <= 5)) || before=("${{before[@]: -5}}")
path=$(escaped "$place") path=${{path//%2F//}}
for name in "${{before[@]}}" "${{after[@]:0:{MOST_SETS}}}"; do
  gtids=$(content "/$path/$name")
  echo "binlog $name ${{gtids//[[:space:]]/}}"
done
((${{#after[@]}} <= {MOST_SETS})) || echo more
"""
)
