# shellcheck shell=sh
# A full disk has no room for a new file, but it has for a second name.
cd /var/lib/mysql || exit
test -e sleep-forever && exit
test -e sleeps-for-disk-space || ln grastate.dat sleeps-for-disk-space || touch sleeps-for-disk-space || exit
ln grastate.dat sleep-forever || touch sleep-forever
