"""The files of scripts/. Written by `make generate`: do not edit."""

INSPECT_COLLECTOR = r"""echo "latest $(sed -n 2p /tmp/pitr-timeline)"
test ! -e /tmp/gap-detected || echo "gap $(stat -c %Y /tmp/gap-detected) $(tr -d '\n' </tmp/gap-detected)"
test ! -e /tmp/pitr-error || echo "error $(tr '\n' ' ' </tmp/pitr-error)"
url=${ENDPOINT:-$AZURE_ENDPOINT}
case $url in '') exit ;; *://*) ;; *) url=https://$url ;; esac
why=$(curl --silent --show-error --insecure --head --max-time 4 --url "$url" 2>&1 >/dev/null)
case $? in 6 | 7 | 28) echo "error the storage cannot be reached: $why" ;; esac
"""

READ_STARTS = r"""test ! -e /var/lib/mysql/started-alone || tail -n 5 /var/lib/mysql/started-alone
"""
