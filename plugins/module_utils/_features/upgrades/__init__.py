"""Which images the cluster runs: the version service, and what fits the data."""
