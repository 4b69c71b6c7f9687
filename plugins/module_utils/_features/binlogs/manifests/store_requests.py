"""Shell functions with which a pod of the backup image asks an object store.

Pods do the asking, because a playbook often cannot reach the store.
"""

from __future__ import annotations

from ...backups.manifests.storage import CA_DIRECTORY

# `ask METHOD PATH [NAME=VALUE...]`, with the names in order, sets `status` and `answer`. Backup
# images share no client for single objects, and their curl may be too old to sign. Only builtins
# handle the keys, so no process has one as an argument. `choose_store` reads the variables anew.
ASK = (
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
  request=$(printf '%s\n' "$1" "$2" "$query" "host:$host" "x-amz-content-sha256:$empty" \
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
    "/$AZURE_STORAGE_ACCOUNT$2" "${parameters[@]/=/:}")
  key=$(printf %s "$AZURE_ACCESS_KEY" | base64 -d | hex)
  key=$(bytes "$(hmac "$key" "$request")" | base64)
  headers+=("Authorization: SharedKey $AZURE_STORAGE_ACCOUNT:$key")
}
choose_store() {
  if [[ -n $S3_BUCKET ]]; then
    region=${DEFAULT_REGION:-us-east-1}
    sign=sign_s3 url=${ENDPOINT:-s3.$region.amazonaws.com}
  else
    sign=sign_azure url=${AZURE_ENDPOINT:-$AZURE_STORAGE_ACCOUNT.blob.core.windows.net}
  fi
  [[ $url == *://* ]] || url=https://$url
  url=${url%/} host=${url#*://} host=${host%%/*} base=${url#*://"$host"}
}
choose_store
curl=(curl --silent --show-error --connect-timeout 10 --max-time 60 --retry 2 --config -)
if [[ $VERIFY_TLS == false ]]; then
  curl+=(--insecure)
elif [[ -f $ca ]]; then
  curl+=(--cacert "$ca")
fi
escaped() {
  local LC_ALL=C i c
  for ((i = 0; i < ${#1}; i++)); do
    c=${1:i:1}
    if [[ $c == [A-Za-z0-9._~-] ]]; then printf %s "$c"; else printf %%%02X "'$c"; fi
  done
}
ask() {
  local parameters=("${@:3}") query='' one
  for one in "${@:3}"; do query+=${query:+'&'}${one%%=*}=$(escaped "${one#*=}"); done
  "$sign" "$1" "$base$2"
  [[ $1 == GET ]] || headers+=('Content-Length: 0')
  answer=$(printf 'header = "%s"\n' "Host: $host" "${headers[@]}" |
    "${curl[@]}" --request "$1" --write-out '%{http_code}' --url "$url$2${query:+?$query}" |
    tr -d '\0') || answer=000
  status=${answer: -3}
}
# The rest of an answer may quote the key's name.
refusal() { echo "HTTP $status $(sed -n 's/.*<Code>\([A-Za-z]*\)<.*/\1/p' <<<"$answer")"; }
content() {
  ask GET "$1"
  [[ $status == 200 ]] || fail "cannot read $1 ($(refusal))"
  printf '%s\n' "${answer%???}"
}
# `names BUCKET PREFIX` lists the objects whose names are plain, without their folder.
names() {
  local next='' page=1000 tag=Key
  while true; do
    if [[ $sign == sign_s3 ]]; then
      ask GET "/$1" ${next:+"continuation-token=$next"} list-type=2 "max-keys=$page" "prefix=$2"
    else
      ask GET "/$1" comp=list ${next:+"marker=$next"} "maxresults=$page" "prefix=$2" \
        restype=container
      tag=Name
    fi
    [[ $status == 200 ]] || fail "cannot list $1/$2 ($(refusal))"
    tr '<' '\n' <<<"$answer" | sed -nE "s,^$tag>(.*/)?([[:alnum:]_-]+)\$,\\2,p"
    next=$(tr '<' '\n' <<<"$answer" | sed -nE 's/&amp;/\&/g; s/^Next(ContinuationToken|Marker)>//p')
    [[ -n $next ]] || break
  done
}
"""
)
