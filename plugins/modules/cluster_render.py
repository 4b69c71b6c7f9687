#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_render
short_description: Write the Kubernetes objects of Galera clusters as YAML, with no cluster at hand
version_added: 0.1.0
description:
  - Validates the resources and writes the objects that a deployment would create for them.
  - The same input gives the same bytes. No Secret is written, generated or given.
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - pxc.k8s.attributes.read_only
  - pxc.k8s.attributes
options:
  definition:
    description:
      - A path, a list of paths, or objects, holding at least one PerconaXtraDBCluster.
      - A PerconaXtraDBClusterBackup gives its Job. Other documents are taken as existing.
      - Files are read on the controller, and are not templates.
    type: raw
  namespace:
    description:
      - Overrides the namespace of every document.
      - A document that names none goes to C(default).
    type: str
  dest:
    description:
      - File to write, with its directories. It is left alone if it has this content already.
      - If unset, the stream is shown and returned instead.
    type: path
  cert_manager:
    description: Take cert-manager as installed, and so include its Issuers and Certificates.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Write the objects for review
  pxc.k8s.cluster_render:
    definition: [cr.yaml, secrets.yaml]
    namespace: databases
    dest: build/objects.yaml
"""

RETURN = r"""
objects:
  description: The kind and name of each object, in the stream's order.
  returned: success
  type: list
  elements: str
  sample: [Service demo-pxc, StatefulSet demo-pxc]
content:
  description: The YAML stream.
  returned: unless O(dest) is set
  type: str
"""

from pathlib import Path
from typing import Any

from ..module_utils._base.errors import PxcError
from ..module_utils._base.objects import describe
from ..module_utils._core.task import Task, run_module
from ..module_utils._engine.render import render
from ..module_utils._engine.yaml_stream import yaml_stream
from ..module_utils._spec.bundle import sort_documents

ARGUMENT_SPEC = {
    "definition": {"type": "raw"},
    "namespace": {"type": "str"},
    "dest": {"type": "path"},
    "cert_manager": {"type": "bool", "default": False},
}


def run(task: Task) -> dict[str, Any]:
    params = task.params
    if not params["definition"]:
        raise PxcError("say which cluster: give pxc_cr, the path of its resource")
    bundle = sort_documents(params["definition"], params["namespace"], lambda: "default")
    rendering = render(bundle, cert_manager=params["cert_manager"])
    for warning in rendering.warnings:
        task.warn(warning)
    content = yaml_stream(rendering.objects)
    result: dict[str, Any] = {"objects": list(map(describe, rendering.objects))}
    if not params["dest"]:
        task.progress(content)
        return result | {"content": content}
    return result | {"changed": _write(Path(params["dest"]), content.encode(), task.check_mode)}


def _write(path: Path, content: bytes, dry: bool) -> bool:
    try:
        if path.is_file() and path.read_bytes() == content:
            return False
        if not dry:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise PxcError(f"{path.absolute()} cannot be written: {error.strerror}") from None
    return True


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
