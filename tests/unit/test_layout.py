"""Rules about the tree itself."""

import ast

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils.passes.order import ROLES
from ansible_collections.pxc.k8s.plugins.module_utils.release import RELEASE

from tests.support.resources import ROOT

UTILS = ROOT / "plugins/module_utils"
PURE = {"spec", "manifests", "procedures"}
CLIENTS = PURE | {"kube", "sql", "version_service"}
# Components work in a pass's context, and ship the scheduler's programs, which use their drivers.
ACTING = CLIENTS | {"components", "passes", "scheduler", "task"}
MAY_IMPORT = {
    "spec": {"spec"},
    "manifests": PURE,
    "procedures": PURE,
    "kube": PURE | {"kube"},
    "sql": PURE | {"kube", "sql"},
    "components": ACTING,
    "passes": ACTING,
    "scheduler": ACTING,
    "operator": ACTING | {"operator"},
}
SHARED = {"errors", "kinds", "objects", "release"}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    imported = {
        (path.name, (node.module or node.names[0].name).partition(".")[0])
        for path in (UTILS / layer).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.level == 2
    }
    assert imported
    assert not {entry for entry in imported if entry[1] not in MAY_IMPORT[layer] | SHARED}


def test_the_release_is_that_of_galaxy_yml():
    assert yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"] == RELEASE


@pytest.mark.parametrize("role", ROLES)
def test_every_component_has_its_role(role):
    [task] = yaml.safe_load((ROOT / "roles" / role / "tasks/main.yml").read_text())
    assert task["pxc.k8s.cluster_component"]["component"] == role
