"""The SQL client: connections, quoting and what differs between the engines."""
