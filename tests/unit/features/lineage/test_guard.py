"""The guard's own script, on folders that take the place of its two mounts."""

import os
import re
import subprocess

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.members.manifests.stateful_set import (
    stateful_set,
)

from tests.support.members import FOREIGN, OURS
from tests.support.resources import cluster_with

ZERO = "00000000-0000-0000-0000-000000000000"
KNOWN = {"members": "3", "uuid": OURS, "seqno": "50"}
UNSAFE = (ZERO, "-1", "0")


def run_guard(folder, record, *, tables, state, peer, crashed=False):
    """Returns "holds", or Galera's saved state afterwards."""
    data, history, tools = (folder / name for name in ("data", "history", "tools"))
    for made in (data, history, tools, *([data / "mysql"] if tables else [])):
        made.mkdir()
    for key, value in record.items():
        (history / key).write_text(value)
    if crashed:
        (data / "gvwstate.dat").touch()
    saved = data / "grastate.dat"
    if state:
        saved.write_text("uuid:    {}\nseqno:   {}\nsafe_to_bootstrap: {}\n".format(*state))
    # One says whether a peer listens, and the other ends the wait after its first round.
    for tool, body in {"timeout": f"exit {int(not peer)}", "sleep": "kill $PPID"}.items():
        (tools / tool).write_text(f"#!/bin/sh\n{body}\n")
        (tools / tool).chmod(0o755)
    pod = stateful_set(cluster_with({}), lambda *_: None)["spec"]["template"]["spec"]
    *shell, script = pod["initContainers"][-1]["command"]
    script = script.replace("/var/lib/mysql", str(data)).replace(
        "/etc/founding-guard", str(history)
    )
    env = {"PATH": f"{tools}:{os.environ['PATH']}", "HOSTNAME": "db-pxc-0"}
    ended = subprocess.run([*shell, script], env=env, capture_output=True, text=True, check=False)
    assert not ended.stderr
    if ended.returncode:
        assert "holding back" in ended.stdout
        return "holds"
    values = r"^(?:uuid|seqno|safe_to_bootstrap): *(\S+)"
    return tuple(re.findall(values, saved.read_text(), re.MULTILINE)) if saved.exists() else None


@pytest.mark.parametrize(
    ("record", "peer", "expected"),
    [
        ({}, False, None),
        ({"members": "3", "founder": "db-pxc-0"}, False, None),
        ({"members": "3", "founder": "db-pxc-1"}, False, "holds"),
        ({"members": "3"}, False, "holds"),
        (KNOWN, False, "holds"),
        (KNOWN, True, UNSAFE),
    ],
)
def test_an_empty_volume(tmp_path, record, peer, expected):
    assert run_guard(tmp_path, record, tables=False, state=None, peer=peer) == expected


@pytest.mark.parametrize(
    ("record", "state", "expected"),
    [
        (KNOWN, (OURS, "50", "1"), (OURS, "50", "1")),
        (KNOWN, (OURS, "49", "1"), (OURS, "49", "0")),
        (KNOWN, (OURS, "-1", "1"), (OURS, "-1", "0")),
        (KNOWN, (FOREIGN, "99", "1"), (FOREIGN, "99", "0")),
        (KNOWN | {"awaitChoice": "true"}, (OURS, "50", "1"), (OURS, "50", "0")),
        (KNOWN, None, UNSAFE),
        (KNOWN | {"members": "1"}, None, UNSAFE),
        ({"members": "3"}, None, UNSAFE),
        pytest.param({"members": "1"}, None, None, id="restored"),
    ],
)
def test_a_volume_with_data(tmp_path, record, state, expected):
    assert run_guard(tmp_path, record, tables=True, state=state, peer=False) == expected


def test_a_crashed_member_keeps_galeras_note_that_it_was_the_last(tmp_path):
    state = (OURS, "-1", "1")
    assert run_guard(tmp_path, KNOWN, tables=True, state=state, peer=False, crashed=True) == state
