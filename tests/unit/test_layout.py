"""Rules about the tree itself. .importlinter has those about layers and cycles."""

import re
import runpy

import grimp
import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base.reasons import Reason
from ansible_collections.pxc.k8s.plugins.module_utils._base.release import RELEASE
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.pod_trouble import PodProblem
from ansible_collections.pxc.k8s.plugins.module_utils._engine.order import ROLES

from tests.support.resources import ROOT

FEATURES = ROOT / "plugins/module_utils/_features"


def test_the_release_is_that_of_galaxy_yml():
    assert yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"] == RELEASE


@pytest.mark.parametrize("role", ROLES)
def test_every_component_has_its_role(role):
    [task] = yaml.safe_load((ROOT / "roles" / role / "tasks/main.yml").read_text())
    assert task["pxc.k8s.cluster_component"]["component"] == role


@pytest.mark.parametrize(
    "feature", sorted(path.parent.name for path in FEATURES.glob("*/__init__.py"))
)
def test_other_features_import_only_what_a_feature_shares(feature):
    graph, features = grimp.build_graph("plugins.module_utils"), "plugins.module_utils._features"
    own = f"{features}.{feature}."
    used = {
        module.removeprefix(own)
        for module in graph.find_descendants(own[:-1])
        for user in graph.find_modules_that_directly_import(module)
        if user.startswith(features) and not user.startswith(own)
    }
    assert used == set(runpy.run_path(FEATURES / feature / "__init__.py").get("SHARED", ()))


def test_every_reason_is_in_use():
    source = "".join(path.read_text() for path in ROOT.glob("plugins/**/*.py"))
    named = set(re.findall(r"\b(?:Reason|PodProblem)\.([A-Z_]+)", source))
    # Scheduled programs do without the enumeration.
    posted = set(re.findall(r'(?:_warn|post_event)\([\w, ]*"(\w+)"', source))
    assert {reason for reason in Reason if reason.name not in named} <= posted <= set(Reason)
    assert set(PodProblem) <= set(Reason)
