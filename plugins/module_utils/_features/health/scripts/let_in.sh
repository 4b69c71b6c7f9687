# shellcheck shell=sh
# Undoes keep_out.sh.
cd /var/lib/mysql && rm -f sleep-forever && rm -f sleeps-for-disk-space
