#!/bin/bash
# Live: in the primary component, or on the way there.
source "${0%/*}/member-state.sh"

[[ -f $RECOVERY_CASE || -f $SLEEP_FOREVER || -f $SST_IN_PROGRESS || -f $RECOVERY_LOG ]] && exit 0

[[ $(own_state "${LIVENESS_CHECK_TIMEOUT:-5}") == Primary* || $(<"$STATE_FILE") == startup ]]
