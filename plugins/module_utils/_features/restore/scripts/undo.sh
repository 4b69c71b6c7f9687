# shellcheck shell=bash
# Takes back whatever swap.sh has done. It may be killed at any moment.
. functions.sh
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
