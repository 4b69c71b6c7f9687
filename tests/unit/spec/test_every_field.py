"""No field is accepted and ignored: it changes what is rendered, or a named file acts on it."""

import ast
from functools import cache

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._spec.backup import BackupSpec
from ansible_collections.pxc.k8s.plugins.module_utils._spec.restore import RestoreSpec

from tests.support.rendering import rendered
from tests.support.resources import ROOT, with_fields
from tests.support.schema import fields_below
from tests.unit.spec.every_field import BACKUP, CLUSTERS, SECRETS, other_values
from tests.unit.spec.read_elsewhere import ONLY_DESCRIPTIVE, READ_ELSEWHERE


def leaves(fields):
    return {
        path: field for path, field in fields.items() if not (field.shape.item or field.shape).node
    }


FIELDS = leaves(
    fields_below() | fields_below(BackupSpec, "Backup:") | fields_below(RestoreSpec, "Restore:")
)


def render(cluster, backup=BACKUP):
    return rendered(cluster, backup, *SECRETS, cert_manager=True)


@cache
def unchanged(name):
    return render(CLUSTERS[name])


def changes_the_rendering(path):
    kind, _, inner = path.rpartition(":")
    if kind == "Restore":
        return False
    for name, cluster in CLUSTERS.items():
        for value in other_values(FIELDS[path]):
            try:
                if kind:
                    result = render(cluster, with_fields(BACKUP, {inner: value}))
                else:
                    result = render(with_fields(cluster, {inner.replace("*", "store"): value}))
            except (PxcError, KeyError):
                continue
            if result != unchanged(name):
                return True
    return False


@cache
def attributes_read_by(file):
    tree = ast.parse((ROOT / "plugins/module_utils" / file).read_text())
    nodes = list(ast.walk(tree))
    return {node.attr for node in nodes if isinstance(node, ast.Attribute)} | {
        node.value for node in nodes if isinstance(node, ast.Constant)
    }


@pytest.mark.parametrize("path", sorted(FIELDS.keys() - ONLY_DESCRIPTIVE))
def test_field_takes_effect(path):
    readers = [file for file, paths in READ_ELSEWHERE.items() if path in paths]
    for file in readers:
        spellings = {FIELDS[path].attribute, FIELDS[path].setting.json}
        assert spellings & attributes_read_by(file), f"{file} does not read it"
    assert readers or changes_the_rendering(path), "make it work, refuse it, or name its reader"


def test_only_real_fields_are_declared():
    assert ONLY_DESCRIPTIVE.union(*READ_ELSEWHERE.values()) <= FIELDS.keys()
