"""Writes the files that are derived from others. Run it with `make generate`."""

from __future__ import annotations

from pathlib import Path

from ansible_collections.pxc.k8s.plugins.module_utils._spec import crd_revision
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import crds, digest_of

from . import (
    kubernetes_fields,
    kustomize,
    reference,
    script_texts,
    state_reference,
    troubleshooting,
)

ROOT = Path(__file__).parent.parent

REVISION = '''"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = {revision}
CRD_DIGEST = "{digest}"
'''


def generated_files() -> dict[str, str]:
    digest = digest_of(crds())
    revision = crd_revision.CRD_REVISION + (digest != crd_revision.CRD_DIGEST)
    pages = reference.pages() | kustomize.files(revision) | script_texts.files(ROOT)
    return pages | {
        "docs/reference/state.md": state_reference.page(),
        "docs/troubleshooting.md": troubleshooting.page(),
        "plugins/module_utils/_spec/crd_revision.py": REVISION.format(
            revision=revision, digest=digest
        ),
        "plugins/module_utils/_spec/kubernetes_fields.py": kubernetes_fields.render(),
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        (ROOT / path).write_text(text)
