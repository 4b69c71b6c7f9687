"""A three-node Kubernetes cluster for tests and demos, sealed from the machine it runs on."""
