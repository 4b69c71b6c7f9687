"""Another host for Ansible: conda-forge's sshd on loopback, with keys and an account of its own."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import yaml

from lab.cache import cached, digest
from lab.programs import conda_install
from lab.shell import run, wait_until

NAME = "bastion"
_PACKAGE = "openssh"
_ACCOUNT = "deployer"
# In a mount namespace: the machine gains no accounts, and the host cannot see the user's files.
_START = 'mount --bind "$1" /etc/passwd && mount -t tmpfs none "$2" && shift 2 && exec "$@"'


@contextmanager
def ssh_host(folder, user, kubeconfig, venv):
    """Put the host into the user's inventory. From here on, only it has the kubeconfig."""
    openssh = cached(_PACKAGE, digest(_PACKAGE), lambda new: conda_install(new, _PACKAGE))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    _furnish(folder, openssh, port)
    (folder / ".kube").mkdir()
    shutil.copy(kubeconfig, folder / ".kube/config")
    _introduce(user, folder, openssh, port, venv)
    sshd = (openssh / "bin/sshd", "-D", "-f", folder / "sshd_config", "-E", folder / "log")
    isolated = ("unshare", "--mount", "sh", "-c", _START, "sh", folder / "passwd", user.home)
    with subprocess.Popen([*isolated, *sshd]) as server:

        def listens():
            assert server.poll() is None, (folder / "log").read_text()
            socket.create_connection(("127.0.0.1", port)).close()
            return True

        try:
            wait_until(listens, "sshd to listen")
            yield
        finally:
            server.terminate()


def _furnish(folder, openssh, port):
    # The folder that sshd locks its unprivileged half into is compiled in.
    Path("/var/empty").mkdir(mode=0o755, exist_ok=True)
    for key in ("host_key", "user_key"):
        run(openssh / "bin/ssh-keygen", "-t", "ed25519", "-N", "", "-f", folder / key)
    (folder / "passwd").write_text(
        f"{_ACCOUNT}:*:{os.getuid()}:{os.getgid()}::{folder}:/bin/sh\n"
        "sshd:*:65534:65534::/:/bin/false\n"
    )
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": folder / "host_key",
        "AuthorizedKeysFile": folder / "user_key.pub",
        "AuthenticationMethods": "publickey",
        "PidFile": "none",
        # It would refuse keys below /tmp.
        "StrictModes": "no",
        "Subsystem": "sftp internal-sftp",
    }
    (folder / "sshd_config").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))


def _introduce(user, folder, openssh, port, venv):
    known_hosts = user.home / "known_hosts"
    known_hosts.write_text(f"[127.0.0.1]:{port} {(folder / 'host_key.pub').read_text()}")
    variables = {
        "ansible_host": "127.0.0.1",
        "ansible_port": port,
        "ansible_user": _ACCOUNT,
        "ansible_private_key_file": str(folder / "user_key"),
        # Without ControlPersist, which would leave a process behind.
        "ansible_ssh_args": f"-F none -o UserKnownHostsFile={known_hosts}",
        "ansible_python_interpreter": str(venv / "bin/python"),
    }
    inventory = user.home / "inventory.yml"
    inventory.write_text(yaml.safe_dump({"all": {"hosts": {NAME: variables}}}))
    user.env |= {"ANSIBLE_INVENTORY": str(inventory), "PATH": f"{user.env['PATH']}:{openssh}/bin"}
    del user.env["KUBECONFIG"]
