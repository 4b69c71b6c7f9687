# shellcheck shell=bash
# Runs Percona's script $0. That pipes xbcloud into xbstream without `pipefail`, so a download
# that breaks off between two chunks would pass. Not every backup has an sst_info.
xbcloud() {
  command xbcloud "$@" && return
  [[ ${*: -1} == *.sst_info ]] && return 1
  echo 'ERROR: the download of the backup broke off' >&2
  kill $$
  return 1
}
export -f xbcloud
"$0" || exit
