"""The declared fields of the resources, by path."""

from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster_spec import ClusterSpec
from ansible_collections.pxc.k8s.plugins.module_utils._spec.shapes import fields_of


def fields_below(node=ClusterSpec, prefix=""):
    """In a path, `0` stands for an entry of a list and `*` for one of a map."""
    found = {}
    for name, field in fields_of(node).items():
        found[prefix + name] = field
        if inner := (field.shape.item or field.shape).node:
            step = {"array": ".0", "map": ".*"}.get(field.shape.kind, "")
            found |= fields_below(inner, f"{prefix}{name}{step}.")
    return found
