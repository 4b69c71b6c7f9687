"""The programs of the Galera image: state transfers, backups, restores and binlogs."""
