"""The Kubernetes client: create-or-update, Leases, exec and watches."""
