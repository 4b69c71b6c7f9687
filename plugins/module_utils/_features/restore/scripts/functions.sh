# shellcheck shell=bash disable=SC2034,SC2153
# What swap.sh and undo.sh share.
set -euo pipefail
work=$DATA/$WORK
entries() { find "$1" -mindepth 1 -maxdepth 1 ! -name lost+found ! -name "$WORK" "${@:2}"; }
copy() { entries "$1" -exec cp --archive "${@:3}" --target-directory="$2" {} + && sync -f "$2"; }
empty() { rm -rf "$DATA/mysql" && entries "$DATA" -exec rm -rf {} +; }
kibibytes() { du -sk --exclude=lost+found --exclude="$WORK" "$1" | cut -f 1; }
fail() { echo "ERROR: $*" >&2; exit 1; }
