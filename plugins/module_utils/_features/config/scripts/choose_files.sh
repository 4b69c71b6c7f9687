# shellcheck shell=bash
# Gives the first start of member $0 the new configuration, and every other start the proven one.
# /tmp lasts as long as the pod, so a server that ends for any reason returns with the proven files.
set -e
shopt -s nullglob
for folder in config auto-config; do
  rm -f /trial/used/$folder/*
  for file in /trial/proven/"$folder"/*; do cp "$file" /trial/used/$folder; done
done
if [[ $HOSTNAME == "$0" && ! -e /tmp/configuration-tried ]]; then
  touch /tmp/configuration-tried
  until [[ -e /trial/candidate/init.cnf ]] || ((SECONDS > 120)); do sleep 1; done
  cp /trial/candidate/init.cnf /trial/used/config
  cp /trial/candidate/auto-config.cnf /trial/used/auto-config
fi
exec "$@"
