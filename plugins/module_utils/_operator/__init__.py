"""Installing the operator, waking it, and taking over from Percona's."""
