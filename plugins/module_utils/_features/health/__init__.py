"""Whether the cluster takes writes now, and keeping a full disk from stalling it."""
