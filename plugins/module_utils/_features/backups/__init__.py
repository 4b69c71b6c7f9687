"""Taking, scheduling and deleting backups."""
