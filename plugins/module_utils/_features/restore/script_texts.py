"""The files of scripts/. Written by `make generate`: do not edit."""

SWAP = r"""set -euo pipefail
work=$DATA/$WORK
entries() { find "$1" -mindepth 1 -maxdepth 1 ! -name lost+found ! -name "$WORK" "${@:2}"; }
copy() { entries "$1" -exec cp --archive "${@:3}" --target-directory="$2" {} + && sync -f "$2"; }
empty() { rm -rf "$DATA/mysql" && entries "$DATA" -exec rm -rf {} +; }
kibibytes() { du -sk --exclude=lost+found --exclude="$WORK" "$1" | cut -f 1; }
fail() { echo "ERROR: $*" >&2; exit 1; }
[[ -d $SCRATCH/mysql ]] || fail 'the backup holds no database'
if [[ ! -d $work/old && ! -d $work/on-scratch ]]; then
  rm -rf "$work" "${SCRATCH:?}/$WORK"
  new=$(kibibytes "$SCRATCH") old=$(kibibytes "$DATA")
  free=$(df -k --output=avail "$DATA" | tail -n 1)
  ((new < free + old)) || fail "No space left on device: the backup needs $((new / 1024)) MiB"
  mkdir -p "$work/partial"
  if ((free > new * 5 / 4 + HEADROOM + old * REPLAYS)) && copy "$DATA" "$work/partial" --link; then
    mv "$work/partial" "$work/old"
  else
    rm -rf "$work/partial"
    mkdir "$SCRATCH/$WORK"
    copy "$DATA" "$SCRATCH/$WORK"
    mkdir "$work/on-scratch"
  fi
  sync -f "$DATA"
fi
empty
copy "$SCRATCH" "$DATA"
"""

UNDO = r"""set -euo pipefail
work=$DATA/$WORK
entries() { find "$1" -mindepth 1 -maxdepth 1 ! -name lost+found ! -name "$WORK" "${@:2}"; }
copy() { entries "$1" -exec cp --archive "${@:3}" --target-directory="$2" {} + && sync -f "$2"; }
empty() { rm -rf "$DATA/mysql" && entries "$DATA" -exec rm -rf {} +; }
kibibytes() { du -sk --exclude=lost+found --exclude="$WORK" "$1" | cut -f 1; }
fail() { echo "ERROR: $*" >&2; exit 1; }
if [[ -d $work/old ]]; then
  empty
  copy "$work/old" "$DATA" --link
  mv "$work/old" "$work/partial"
elif [[ -d $work/on-scratch ]]; then
  [[ -d $SCRATCH/$WORK ]] || fail 'the old data is on the scratch volume, which is not here'
  empty
  copy "$SCRATCH/$WORK" "$DATA"
  rmdir "$work/on-scratch"
fi
sync -f "$DATA"
rm -rf "$work"
"""
