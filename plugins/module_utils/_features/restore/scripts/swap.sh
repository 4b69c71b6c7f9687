# shellcheck shell=bash
# Sets the old data aside, and copies the restored data in. It may be killed at any moment:
# the old data counts as set aside only once a rename or a mkdir says so.
. functions.sh
[[ -d $SCRATCH/mysql ]] || fail 'the backup holds no database'
if [[ ! -d $work/old && ! -d $work/on-scratch ]]; then
  rm -rf "$work" "${SCRATCH:?}/$WORK"
  new=$(kibibytes "$SCRATCH") old=$(kibibytes "$DATA")
  free=$(df -k --output=avail "$DATA" | tail -n 1)
  ((new < free + old)) || fail "No space left on device: the backup needs $((new / 1024)) MiB"
  mkdir -p "$work/partial"
  # Hard links cost no time, but the restored server needs room to work beside them.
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
