from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  name:
    description: The name of a PerconaXtraDBCluster.
    type: str
    required: true
  namespace:
    description: Its namespace. Defaults to that of the context in use.
    type: str
"""
