"""The files of scripts/. Written by `make generate`: do not edit."""

DELETE_STORED = r"""set -o errexit -o noglob
if [[ -n $S3_BUCKET ]]; then
  backup=$S3_BUCKET_PATH
  xbcloud=(--storage=s3 "--s3-bucket=$S3_BUCKET")
else
  backup=$BACKUP_PATH
  xbcloud=(--storage=azure)
fi
aws=(${ENDPOINT:+"--endpoint-url=$ENDPOINT"})
if [[ $VERIFY_TLS == false ]]; then
  xbcloud+=(--insecure)
  aws+=(--no-verify-ssl)
elif [[ -f /etc/s3/certs/ca.crt ]]; then
  xbcloud+=(--cacert=/etc/s3/certs/ca.crt)
  aws+=(--ca-bundle=/etc/s3/certs/ca.crt)
fi
[[ -z $ACCESS_KEY_ID ]] ||
  export AWS_ACCESS_KEY_ID=$ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY=$SECRET_ACCESS_KEY
for name in "$backup" "$backup.sst_info"; do
  if ! output=$(xbcloud delete "${xbcloud[@]}" $XBCLOUD_EXTRA_ARGS "$name" 2>&1) &&
    [[ $output != *"backup named "*" doesn't exist"* ]]; then
    tail -n 50 <<<"$output"
    exit 1
  fi
  if [[ -n $S3_BUCKET ]] && type aws &>/dev/null; then
    AWS_REGION=${DEFAULT_REGION:-us-east-1} aws "${aws[@]}" s3 rm "s3://$S3_BUCKET/$name.md5"
  fi
done
"""

WHOLE_DOWNLOAD = r"""xbcloud() {
  command xbcloud "$@" && return
  [[ ${*: -1} == *.sst_info ]] && return 1
  echo 'ERROR: the download of the backup broke off' >&2
  kill $$
  return 1
}
export -f xbcloud
"$0" || exit
"""
