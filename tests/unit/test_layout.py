"""Rules about the tree itself."""

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base.release import RELEASE
from ansible_collections.pxc.k8s.plugins.module_utils._engine.order import ROLES

from tests.support.resources import ROOT


def test_the_release_is_that_of_galaxy_yml():
    assert yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"] == RELEASE


@pytest.mark.parametrize("role", ROLES)
def test_every_component_has_its_role(role):
    [task] = yaml.safe_load((ROOT / "roles" / role / "tasks/main.yml").read_text())
    assert task["pxc.k8s.cluster_component"]["component"] == role
