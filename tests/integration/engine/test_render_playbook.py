"""playbooks/render.yml, with no kubeconfig to be found."""

import os

import pytest
import yaml

from tests.support.cluster import run_playbook
from tests.support.resources import cluster_resource

TEXT = "{{ $labels.instance }} {% raw %} {{ 7 * 7 }}"


@pytest.fixture
def render(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, seed="1", **variables):
        env = os.environ | {"KUBECONFIG": str(tmp_path / "none"), "PYTHONHASHSEED": seed}
        return run_playbook("render", *options, env=env, pxc_cr="cr.yaml", **variables)

    fields = {
        "pxc.labels": {"egressIPs": "someValue"},
        "pxc.annotations": {"alertText": TEXT},
        "pxc.hookScript": f"echo '{TEXT}'\n",
    }
    (tmp_path / "cr.yaml").write_text(yaml.safe_dump(cluster_resource(fields)))
    return run


def test_the_file_holds_the_users_text_and_the_same_bytes_each_time(render, tmp_path):
    variables = {"pxc_output": "out/all.yaml", "pxc_namespace": "other", "pxc_cert_manager": "true"}
    output = tmp_path / "out/all.yaml"
    assert render("--check", **variables).changed == 1
    assert not output.exists()
    assert render(**variables).changed == 1
    assert render(seed="2", **variables).changed == 0

    stream = list(yaml.safe_load_all(output.read_text()))
    objects = {(obj["kind"], obj["metadata"]["name"]): obj for obj in stream}
    metadata = objects["StatefulSet", "db-pxc"]["spec"]["template"]["metadata"]
    assert metadata["labels"]["egressIPs"] == "someValue"
    assert metadata["annotations"]["alertText"] == TEXT
    assert objects["ConfigMap", "db-pxc-hookscript"]["data"] == {"hook.sh": f"echo '{TEXT}'\n"}
    assert ("Certificate", "db-ssl") in objects
    assert {obj["metadata"]["namespace"] for obj in stream} == {"other"}


def test_without_an_output_the_stream_is_shown(render):
    run = render()
    assert "\nkind: StatefulSet\n" in run.output
    assert TEXT in run.output
    assert run.changed == 0


def test_an_output_that_cannot_be_written(render):
    assert "cannot be written" in render(fails=True, pxc_output="cr.yaml/all.yaml").output
