"""The wrapper around a download. Stand-ins play xbcloud and a script with no `pipefail`."""

import os
import subprocess

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.script_texts import (
    WHOLE_DOWNLOAD,
)

PROGRAMS = {
    "recover": 'xbcloud get "full.sst_info" | cat\nxbcloud get "full" | cat\necho prepared',
    "xbcloud": 'echo chunk\n[[ $2 != "$FAILING" ]]',
}


@pytest.mark.parametrize(
    ("failing", "whole"), [("", True), ("full.sst_info", True), ("full", False)]
)
def test_a_download_that_breaks_off_is_not_prepared(tmp_path, failing, whole):
    for name, text in PROGRAMS.items():
        (tmp_path / name).write_text(f"#!/bin/bash\nset -o errexit\n{text}\n")
        (tmp_path / name).chmod(0o755)
    result = subprocess.run(
        ["bash", "-c", WHOLE_DOWNLOAD, "recover"],
        env={"PATH": f"{tmp_path}:{os.defpath}", "FAILING": failing},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode == 0) == ("prepared" in result.stdout) == whole
    assert ("broke off" in result.stderr) != whole
