"""The files of scripts/. Written by `make generate`: do not edit."""

CHOOSE_FILES = r"""set -e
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
"""
