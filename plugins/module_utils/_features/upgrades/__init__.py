"""Which images the cluster runs: the version service, and what fits the data."""

# What other features may import.
SHARED = ("server_images",)
