"""The client of Percona Monitoring and Management."""
