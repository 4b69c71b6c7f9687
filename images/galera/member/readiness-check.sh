#!/bin/bash
# Ready: in the primary component, and Synced (4) or a donor (2).
source "${0%/*}/member-state.sh"

# A waiting member counts as ready, so that the StatefulSet starts the next one.
[[ -f $RECOVERY_CASE || -f $SLEEP_FOREVER ]] && exit 0

state=$(own_state "${READINESS_CHECK_TIMEOUT:-10}")
[[ $state == 'Primary 4' || ($state == 'Primary 2' && ${AVAILABLE_WHEN_DONOR:-1} == 1) ]]
