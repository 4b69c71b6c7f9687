"""Spec in, Kubernetes objects out. No I/O."""
