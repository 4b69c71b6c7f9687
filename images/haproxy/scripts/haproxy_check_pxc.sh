#!/bin/bash
# HAProxy's external check: may the member at address $3 take queries?
source "${0%/*}/haproxy_query.sh"

# HAProxy gives a check no environment, so options come from files. Sets variable $1 from file $2.
read_number() {
	local value
	[[ -f $2 ]] && read -r value <"$2"
	[[ $value =~ ^[0-9]+$ ]] && printf -v "$1" %s "$value"
}

timeout=10 donor_is_ok=0 verbose=0 available=1
read_number timeout /etc/mysql/haproxy-env-secret/HA_CONNECTION_TIMEOUT
read_number donor_is_ok /etc/mysql/haproxy-env-secret/OK_IF_DONOR
read_number verbose /etc/mysql/haproxy-env-secret/VERBOSE
read_number available /etc/haproxy/pxc/AVAILABLE_NODES

# Local state 4 is Synced and 2 is Donor.
exec_query "$3" "$timeout" "SET wsrep_sync_wait = 0 //
BEGIN NOT ATOMIC
	DECLARE component, state, report VARCHAR(500);
	SELECT MAX(IF(variable_name = 'wsrep_cluster_status', variable_value, NULL)),
		MAX(IF(variable_name = 'wsrep_local_state', variable_value, NULL))
		INTO component, state FROM information_schema.global_status;
	SET report = CONCAT(@@hostname, ': wsrep_cluster_status ', component,
		', wsrep_local_state ', state, ', wsrep_reject_queries ', @@wsrep_reject_queries,
		', wsrep_sst_donor_rejects_queries ', @@wsrep_sst_donor_rejects_queries);
	IF (component = 'Primary'
		AND (state = '4' OR state = '2' AND ($available <= 1 OR $donor_is_ok = 1))
		AND @@wsrep_reject_queries = 'NONE' AND NOT @@wsrep_sst_donor_rejects_queries) IS NOT TRUE
	THEN
		SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = report;
	ELSEIF $verbose = 1 THEN
		SELECT report;
	END IF;
END"
