# shellcheck shell=bash
# Becomes a client that runs $3 as monitor on host $1, so that a check costs one process.
# $2 is the connection timeout. The password is read each time, to follow a rotation.
exec_query() {
	IFS= read -rd '' MYSQL_PWD </etc/mysql/mysql-users-secret/monitor
	# The certificate is not checked, and loading the system's CAs would be most of the cost.
	export MYSQL_PWD SSL_CERT_FILE=/dev/null OPENSSL_CONF=/dev/null
	exec /usr/bin/mariadb --no-defaults --host="$1" --port=33062 --user=monitor \
		--connect-timeout="$2" --skip-column-names --skip-print-query-on-error \
		--delimiter=// --execute="$3"
}
