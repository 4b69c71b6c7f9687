"""Starting and ending the lab's namespaces and the servers in them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable

from . import cgroups, network
from .shell import LabError, wait_until
from .state import CHECKOUT, INSIDE, Lab


def start_namespaces(lab: Lab) -> None:
    """Start an empty lab. It forks, so call it before any thread exists."""
    listeners = {name: socket.create_server(("127.0.0.1", 0)) for name in network.PORTS}
    urls = {
        name: f"http{'s' * (name in network.TLS_SERVERS)}://127.0.0.1:{listener.getsockname()[1]}"
        for name, listener in listeners.items()
    }
    lab.write("urls.json", urls)
    groups = cgroups.create(lab)
    unshare = ["unshare", "--net", "--mount", "--pid", "--uts", "--cgroup", "--kill-child"]
    published = [f"{s.fileno()}:{network.PORTS[name]}" for name, s in listeners.items()]
    with (lab.folder / "logs/init.log").open("w") as log:
        subprocess.run(
            [
                "setsid",
                "--fork",
                *unshare,
                sys.executable,
                "-m",
                "lab.init",
                lab.folder,
                *published,
            ],
            cwd=CHECKOUT,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[listener.fileno() for listener in listeners.values()],
            preexec_fn=lambda: cgroups.join(groups),
            check=True,
        )
    for listener in listeners.values():
        listener.close()
    await_server(lab, "init", (lab.folder / "run/sealed").exists, timeout=30)


def end_namespaces(lab: Lab) -> None:
    """End the lab, if it runs, and remove all that it left."""
    if lab.is_running():
        os.kill(lab.pid, signal.SIGKILL)
    wait_until(lambda: cgroups.remove(lab), "the lab's processes to end")
    if lab.folder.exists():
        shutil.rmtree(lab.folder)


def start_server(lab: Lab, name: str, *argv: str, node: str | None = None) -> None:
    """Start a server inside the lab, detached, unless it runs already."""
    if lab.is_running(name):
        return
    lock = INSIDE / lab.lock_file(name).relative_to(lab.folder)
    detach = ["sh", "-c", cgroups.JOIN_SERVERS, "sh", "setsid", "--fork"]
    command = lab.inside([*detach, "flock", "--wait=1", "--close", str(lock), *argv], node)
    with (lab.folder / f"logs/{name}.log").open("a") as log:
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, check=True)


def await_server(lab: Lab, name: str, is_ready: Callable[[], object], timeout: int = 180) -> None:
    try:
        wait_until(is_ready, name, timeout)
    except LabError as error:
        log = lab.folder / f"logs/{name}.log"
        raise LabError(f"{error}\nThe end of {log}:\n{log.read_text()[-2000:]}") from None
