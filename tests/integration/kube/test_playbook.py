import base64
import json
import os
import subprocess
import sys
from pathlib import Path

import yaml

from tests.support.kube_objects import config_map, secret

PASSWORD = "playbook-password"
MODULE = "pxc.k8s.k8s_reconcile"


def play(folder, tasks, **keywords):
    """Runs tasks at -vvvv --diff, with no cluster access but what they are given."""
    book = [{"hosts": "localhost", "gather_facts": False, "tasks": tasks} | keywords]
    (folder / "play.yml").write_text(yaml.safe_dump(book))
    argv = [Path(sys.executable).with_name("ansible-playbook"), "-vvvv", "--diff", "play.yml"]
    env = os.environ | {"KUBECONFIG": str(folder / "missing")}
    done = subprocess.run(
        argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def check(*conditions):
    return {"ansible.builtin.assert": {"that": list(conditions)}}


def test_tasks_run_in_process_and_show_no_secret(tmp_path, kubeconfig, namespace, live):
    objects = [config_map(text="{{ 6 * 7 }}"), secret(root=PASSWORD)]
    (tmp_path / "objects.yaml").write_text(yaml.safe_dump_all(objects))
    task = {MODULE: {"definition": "objects.yaml"}}
    stored = "first.objects[0].object"
    code, output = play(
        tmp_path,
        [
            task | {"check_mode": True},
            task | {"register": "first"},
            task | {"register": "second"},
            {"pxc.k8s.object_hash": {"definition": "objects.yaml"}, "register": "hashed"},
            check(
                "first is changed and second is not changed",
                f"'6 * 7' in {stored}.data.text",
                f"hashed.hashes[0] in {stored}.metadata.annotations.values()",
                f"hashed.hashes[0] == {stored} | pxc.k8s.object_hash",
            ),
        ],
        environment={"KUBECONFIG": str(kubeconfig)},
        module_defaults={MODULE: {"namespace": namespace}},
    )
    assert code == 0, output
    assert live(config_map())["data"] == {"text": "{{ 6 * 7 }}"}
    assert "+  root: (hidden)" in output
    for text in ("AnsiballZ", PASSWORD, base64.b64encode(PASSWORD.encode()).decode()):
        assert text not in output


def test_a_shipped_module_echoes_no_argument(tmp_path, kubeconfig, namespace, live):
    arguments = {"definition": secret(root=PASSWORD), "namespace": namespace}
    inline = f"{{{{ lookup('file', '{kubeconfig}') | from_yaml }}}}"
    code, output = play(
        tmp_path,
        [{MODULE: arguments, "async": 300, "poll": 1}],
        module_defaults={"group/pxc.k8s.k8s": {"kubeconfig": inline}},
        vars={"ansible_async_dir": str(tmp_path)},
    )
    assert code == 0, output
    assert "AnsiballZ" in output
    key = yaml.safe_load(kubeconfig.read_text())["users"][0]["user"]["client-key-data"]
    for text in (PASSWORD, live(secret())["data"]["root"], key):
        assert text not in output


def test_failures_are_messages(tmp_path):
    failures = {
        "There is no kubeconfig at": {"definition": config_map()},
        "cannot be read": {"definition": "nowhere.yaml"},
        "value of state must be one of": {"definition": config_map(), "state": "gone"},
    }
    tasks = [{MODULE: arguments, "ignore_errors": True} for arguments in failures.values()]
    _, output = play(tmp_path, tasks)
    assert all(message in output for message in failures), output
    assert "Traceback" not in output


def test_ansible_doc_shows_options_returns_and_examples():
    doc = [Path(sys.executable).with_name("ansible-doc"), "--json"]
    for arguments in ([MODULE, "pxc.k8s.object_hash"], ["-t", "filter", "pxc.k8s.object_hash"]):
        pages = json.loads(subprocess.check_output([*doc, *arguments], stdin=subprocess.DEVNULL))
        assert set(pages) == {name for name in arguments if "." in name}
        for page in pages.values():
            assert page["doc"]["options"] and page["return"] and page["examples"]
