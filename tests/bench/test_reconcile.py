"""k8s_reconcile against one call of kubernetes.core.k8s, on the same file."""

import pytest
import yaml

from tests.bench.timing import in_turn, play, show_ratio, timed

MODULES = {"kubernetes.core.k8s": "src", "pxc.k8s.k8s_reconcile": "definition"}
ROUNDS = 5


def test_the_floor(namespace, tmp_path):
    """What any module would score that did nothing, but ran in a playbook."""
    one = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "one"}}
    task = {"kubernetes.core.k8s": {"definition": one, "namespace": namespace}}
    idle = play(tmp_path, "idle", [{"ansible.builtin.debug": {}}])
    show_ratio("1 object: k8s / a debug task", *in_turn(play(tmp_path, "one", [task]), idle))


@pytest.mark.parametrize("count", [10, 100, 1000])
def test_many_objects(namespace, tmp_path, count):
    new, unchanged = {name: [] for name in MODULES}, {name: [] for name in MODULES}
    for attempt in range(ROUNDS):
        for module, option in MODULES.items():
            objects = [
                {"apiVersion": "v1", "kind": "ConfigMap", "data": {"key": f"value {number}"}}
                | {"metadata": {"name": f"{option}-{attempt}-{number}", "namespace": namespace}}
                for number in range(count)
            ]
            (tmp_path / "objects.yaml").write_text(yaml.safe_dump_all(objects))
            command = play(tmp_path, "apply", [{module: {option: str(tmp_path / "objects.yaml")}}])
            new[module].append(timed(command))
            unchanged[module].append(timed(command))
    for state, times in (("new", new), ("unchanged", unchanged)):
        show_ratio(f"{count} objects, {state}: k8s / k8s_reconcile", *times.values(), "at least 2x")
