"""The programs that CronJobs run on a stock Python image."""

import base64
import subprocess
import sys

import grimp
import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups import program as backups
from ansible_collections.pxc.k8s.plugins.module_utils._features.drills import program as drills

from tests.support.rendering import objects_with

UTILS = "plugins.module_utils."
SCHEDULED = {
    "backup": {
        "storages": {"s3": {"type": "s3", "s3": {"bucket": "b", "credentialsSecret": "s"}}},
        "schedule": [{"name": "daily", "schedule": "@daily", "storageName": "s3"}],
    },
    "extensions": {"drills": {"schedule": "@weekly"}},
}


@pytest.mark.parametrize(("feature", "program"), [("backups", backups), ("drills", drills)])
def test_a_program_imports_what_it_declares_and_the_standard_library(feature, program):
    graph = grimp.build_graph(
        UTILS[:-1], include_external_packages=True, exclude_type_checking_imports=True
    )
    imported = graph.find_upstream_modules(f"{UTILS}_features.{feature}.scheduled_run")
    assert imported - sys.stdlib_module_names == {UTILS + name for name in program.MODULES}


@pytest.mark.parametrize("number", [0, 1])
def test_a_program_starts_from_its_config_map_without_any_library(tmp_path, number):
    objects = objects_with(SCHEDULED)
    cron_job = [obj for obj in objects.values() if obj["kind"] == "CronJob"][number]
    pod = cron_job["spec"]["jobTemplate"]["spec"]["template"]["spec"]
    files = objects[f"ConfigMap {pod['volumes'][0]['configMap']['name']}"]
    for name, text in files["data"].items():
        (tmp_path / name).write_text(text)
    for name, encoded in files["binaryData"].items():
        (tmp_path / name).write_bytes(base64.b64decode(encoded))
    (container,) = pod["containers"]
    result = subprocess.run(
        [sys.executable, "-S", *container["command"][1:]],
        cwd=tmp_path,
        env={entry["name"]: entry.get("value", "") for entry in container["env"]},
        capture_output=True,
        text=True,
        check=False,
    )
    # It has imported everything when it finds that this is no pod.
    assert result.stderr.endswith("KeyError: 'KUBERNETES_SERVICE_HOST'\n")
