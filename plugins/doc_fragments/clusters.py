from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  clusters:
    description: The clusters, whose resources must be stored already.
    type: list
    elements: dict
    required: true
    suboptions:
      name:
        description: The name of a PerconaXtraDBCluster.
        type: str
        required: true
      namespace:
        description: Its namespace. Defaults to that of the context in use.
        type: str
"""
