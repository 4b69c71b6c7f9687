#!/bin/bash
# Passes while a member answers through this HAProxy.
source "${0%/*}/haproxy_query.sh"

exec_query 127.0.0.1 "${READINESS_CHECK_TIMEOUT:-10}" 'SELECT 1'
