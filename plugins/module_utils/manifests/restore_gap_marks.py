"""The empty object beside a backup that says: the binlogs after it have a gap.

Percona's operator 1.19 writes and reads the same object. It reaches a restore that has no Backup
to look at, as in another cluster. Pods do the asking, because a playbook often cannot reach the
store.
"""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import quote

from .. import kinds
from ..objects import Object, dig, uid_of
from ..spec.cluster import Cluster
from .backup_setup import CONTAINER
from .backup_storage import (
    CA_DIRECTORY,
    ca_bundle,
    merged_env,
    options_env,
    parse_destination,
    storage_env,
    verify_tls_env,
)
from .labels import cluster_labels
from .parts import compact, manifest
from .restore_plan import UNSAFE_PITR
from .restore_pods import backup_container, job_pod
from .staging import literal

_SUFFIX = ".pitr-not-ready"

# `ask METHOD PATH` sets `status`. Backup images share no client for single objects, and their curl
# may be too old to sign. Only builtins handle the keys, so no process has one as an argument.
_ASK = (
    f"ca={CA_DIRECTORY}/ca.crt\n"
    + r"""set -eo pipefail
fail() { echo "ERROR: $*" >&2; exit 1; }
hex() { od -An -v -tx1 | tr -d ' \n'; }
bytes() { local i; for ((i = 0; i < ${#1}; i += 2)); do printf "\x${1:i:2}"; done; }
sha() { sha256sum | cut -c 1-64; }
hmac() {
  local key=$1 inner='' outer='' byte i
  ((${#key} <= 128)) || key=$(bytes "$key" | sha)
  for ((i = 0; i < 128; i += 2)); do
    byte=0x0${key:i:2}
    printf -v inner %s%02x "$inner" $((byte ^ 0x36))
    printf -v outer %s%02x "$outer" $((byte ^ 0x5c))
  done
  bytes "$outer$({ bytes "$inner"; printf %s "$2"; } | sha)" | sha
}
sign_s3() {
  local now empty key part request names='host;x-amz-content-sha256;x-amz-date'
  now=$(date -u +%Y%m%dT%H%M%SZ) empty=$(sha </dev/null)
  local scope=${now:0:8}/$region/s3/aws4_request
  request=$(printf '%s\n' "$1" "$2" '' "host:$host" "x-amz-content-sha256:$empty" \
    "x-amz-date:$now" '' "$names" "$empty")
  request=$(printf '%s\n' AWS4-HMAC-SHA256 "$now" "$scope" "$(printf %s "$request" | sha)")
  key=$(printf %s "AWS4$SECRET_ACCESS_KEY" | hex)
  for part in "${now:0:8}" "$region" s3 aws4_request "$request"; do key=$(hmac "$key" "$part"); done
  local who="Credential=$ACCESS_KEY_ID/$scope, SignedHeaders=$names"
  headers=("x-amz-content-sha256: $empty" "x-amz-date: $now"
    "Authorization: AWS4-HMAC-SHA256 $who, Signature=$key")
}
sign_azure() {
  local key request
  headers=("x-ms-date:$(LC_ALL=C date -u '+%a, %d %b %Y %T GMT')" x-ms-version:2021-08-06)
  [[ $1 == GET ]] || headers=(x-ms-blob-type:BlockBlob "${headers[@]}")
  request=$(printf '%s\n' "$1" '' '' '' '' '' '' '' '' '' '' '' "${headers[@]}" \
    "/$AZURE_STORAGE_ACCOUNT$2")
  key=$(printf %s "$AZURE_ACCESS_KEY" | base64 -d | hex)
  key=$(bytes "$(hmac "$key" "$request")" | base64)
  headers+=("Authorization: SharedKey $AZURE_STORAGE_ACCOUNT:$key")
}
if [[ -n $S3_BUCKET ]]; then
  region=${DEFAULT_REGION:-us-east-1}
  sign=sign_s3 url=${ENDPOINT:-s3.$region.amazonaws.com}
else
  sign=sign_azure url=${AZURE_ENDPOINT:-$AZURE_STORAGE_ACCOUNT.blob.core.windows.net}
fi
[[ $url == *://* ]] || url=https://$url
url=${url%/} host=${url#*://} host=${host%%/*} base=${url#*://"$host"}
curl=(curl --silent --show-error --connect-timeout 10 --max-time 60 --retry 2 --config -)
if [[ $VERIFY_TLS == false ]]; then
  curl+=(--insecure)
elif [[ -f $ca ]]; then
  curl+=(--cacert "$ca")
fi
ask() {
  "$sign" "$1" "$base$2"
  [[ $1 == GET ]] || headers+=('Content-Length: 0')
  answer=$(printf 'header = "%s"\n' "Host: $host" "${headers[@]}" |
    "${curl[@]}" --request "$1" --write-out '%{http_code}' --url "$url$2") || answer=000
  status=${answer: -3}
}
# The rest of an answer may quote the key's name.
refusal() { echo "HTTP $status $(sed -n 's/.*<Code>\([A-Za-z]*\)<.*/\1/p' <<<"$answer")"; }
"""
)

READ = (
    _ASK
    + f"""ask GET "$1"
advice='annotate the Restore with {UNSAFE_PITR} to do without'
[[ $status != 200 ]] || fail "the binlogs after this backup have a gap (its {_SUFFIX} object" \\
  "says so). Choose a later backup, or $advice the missing transactions"
[[ $status == 404 ]] ||
  fail "cannot look for the backup's {_SUFFIX} object ($(refusal)); $advice that check"
"""
)

WRITE = (
    _ASK
    + """for path; do
  ask PUT "$path"
  [[ $status == 20[01] ]] || fail "cannot write $path ($(refusal))"
done
"""
)


def mark_path(destination: str) -> str:
    place = parse_destination(destination)
    return quote(f"/{place.holder}/{place.path}{_SUFFIX}")


def gap_check(
    cluster: Cluster, source: Object, options: Object | None, resources: Object
) -> Object:
    """A container that fails unless the store says that the backup has no mark."""
    container = _container(cluster, READ, [source], options, resources)
    return container | {"name": "gap-check"}


def marking_job(cluster: Cluster, backups: Sequence[Object]) -> Object:
    """For Backups in one store. It is named after the last of them."""
    sources = [backup["status"] for backup in backups]
    storage = cluster.spec.backup.storages.get(sources[-1].get("storageName", ""))
    options = dig(backups[-1], "spec", "containerOptions")
    container = _container(cluster, WRITE, sources, options, storage.resources if storage else {})
    pod = job_pod(cluster) | {"containers": [container], "volumes": ca_bundle(sources[-1])[0]}
    labels = (storage.labels if storage else {}) | cluster_labels(cluster)
    metadata = compact({"labels": labels, "annotations": cluster.spec.pxc.annotations})
    spec = {"backoffLimit": 4, "template": {"metadata": metadata, "spec": compact(pod)}}
    return manifest(cluster, kinds.JOB, f"pitr-gap-{uid_of(backups[-1])}", labels, spec=spec)


def _container(
    cluster: Cluster,
    script: str,
    sources: Sequence[Object],
    options: Object | None,
    resources: Object,
) -> Object:
    source, paths = sources[-1], [mark_path(each["destination"]) for each in sources]
    fields = {
        "name": CONTAINER,
        "command": ["bash", "-c", literal(script), "gap-mark", *paths],
        "env": merged_env(verify_tls_env(source), storage_env(source), options_env(options)),
        "volumeMounts": ca_bundle(source)[1],
    }
    return compact(backup_container(cluster, resources) | fields)
