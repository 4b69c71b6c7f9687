"""The typed resources: defaults, validation, version differences and CRDs."""
