"""The exporter, alert rules and the toolbox."""
