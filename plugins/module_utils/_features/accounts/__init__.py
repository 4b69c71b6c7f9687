"""System passwords and their rotation, and the users that the spec declares."""

# What other features may import.
SHARED = ("declared_users", "restarts", "steps", "system_secrets")
