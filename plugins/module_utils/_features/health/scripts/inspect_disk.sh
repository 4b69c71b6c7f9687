# shellcheck shell=sh
# The second marker tells our sleep-forever from the user's, and outlives the resource's status.
cd /var/lib/mysql || exit
test -e sleep-forever && echo marker:asleep
test -e sleeps-for-disk-space && echo marker:ours
df -Pk .
