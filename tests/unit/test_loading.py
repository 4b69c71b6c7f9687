"""The cache of the collection's compiled code, through a playbook that uses a copy of it."""

import os
import shutil
import subprocess

import pytest

from tests.support.cluster import ANSIBLE_PLAYBOOK, ROOT

PLAY = "[{hosts: localhost, gather_facts: false, tasks: [pxc.k8s.k8s_reconcile: {definition: []}]}]"


@pytest.fixture
def collection(tmp_path):
    folder = tmp_path / "collections/ansible_collections/pxc/k8s"
    for part in ("meta", "plugins"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def play(folder, collection, word):
    """The output of a playbook whose module has been edited to fail with a word."""
    source = (ROOT / "plugins/modules/k8s_reconcile.py").read_text()
    edited = f"{source}\nrun = lambda task: dict(failed=True, msg={word!r})\n"
    (collection / "plugins/modules/k8s_reconcile.py").write_text(edited)
    (folder / "play.yml").write_text(PLAY)
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    env["ANSIBLE_COLLECTIONS_PATH"] = str(folder / "collections")
    command = [ANSIBLE_PLAYBOOK, "play.yml"]
    return subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    ).stdout


def test_compiled_code_is_kept_until_its_source_changes(tmp_path, collection):
    assert "before" in play(tmp_path, collection, "before")
    assert list(collection.glob("plugins/module_utils/_kube/__pycache__/client.*.pyc"))
    assert "afterwards" in play(tmp_path, collection, "afterwards")
