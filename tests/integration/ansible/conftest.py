import json
import os
import subprocess

import pytest
import yaml

from tests.support.cluster import ANSIBLE_PLAYBOOK


@pytest.fixture
def ansible(tmp_path, kubeconfig):
    """Runs a playbook, by default from an empty folder. A dictionary is a play."""
    (tmp_path / "elsewhere").mkdir()

    def run(playbook, *options, fails=False, env=(), cwd=tmp_path / "elsewhere", **variables):
        if isinstance(playbook, dict):
            play = {"hosts": "localhost", "gather_facts": False} | playbook
            playbook = tmp_path / "play.yml"
            playbook.write_text(yaml.safe_dump([play]))
        done = subprocess.run(
            [ANSIBLE_PLAYBOOK, playbook, *options, "-e", json.dumps(variables)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=cwd,
            env=os.environ | dict(env),
            check=False,
        )
        done.output = " ".join(f"{done.stdout} {done.stderr}".split())
        assert bool(done.returncode) == fails, done.stdout[-3000:] + done.stderr[-1000:]
        return done

    return run
