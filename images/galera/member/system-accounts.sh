# shellcheck shell=bash
# SQL that gives the system accounts the passwords of the mounted Secret.

# Only the hash enters SQL, so no password needs quoting or can reach a log.
password_hash() {
	local hash
	read -r hash _ < <(openssl sha1 -binary "$SECRETS/$1" | sha1sum)
	echo "*${hash^^}"
}

# Takes the user, the host and what follows GRANT, with %s for the account.
account_sql() {
	local account="'$1'@'$2'"
	if [[ ! -s $SECRETS/$1 ]]; then
		echo "ERROR: the users Secret has no password for $1" >&2
		return 1
	fi
	echo "CREATE USER IF NOT EXISTS $account;"
	echo "ALTER USER $account IDENTIFIED BY PASSWORD '$(password_hash "$1")' PASSWORD EXPIRE NEVER;"
	echo "GRANT ${3/\%s/$account};"
}

system_accounts_sql() {
	local everything='ALL ON *.* TO %s WITH GRANT OPTION'
	# A server in bootstrap mode loads its accounts only when told to.
	echo 'FLUSH PRIVILEGES;'
	account_sql root localhost "$everything"
	account_sql root % "$everything"
	account_sql operator % "$everything"
	account_sql xtrabackup % "$everything"
	account_sql replication % 'REPLICATION SLAVE ON *.* TO %s'
	account_sql monitor "${MONITOR_HOST:-%}" 'SELECT, PROCESS, SUPER, RELOAD, BINLOG MONITOR,
		SLAVE MONITOR ON *.* TO %s WITH MAX_USER_CONNECTIONS 100'
}
