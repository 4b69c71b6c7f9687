"""Ways for tests to break things."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .shell import LabError
from .state import Lab
from .storage import VOLUMES

# Prints the ID of every process whose cgroup is named for one of the given containers.
FIND_PROCESSES = 'grep -lsF "$1" /proc/[0-9]*/cgroup | cut -d/ -f3'


def cut_off(lab: Lab, node: str) -> None:
    """Silently drop all packets to and from the node and its pods. They keep running."""
    _drop_rules(lab, node, "--append")


def heal(lab: Lab, node: str) -> None:
    _drop_rules(lab, node, "--delete")


@contextmanager
def node_cut_off(lab: Lab, node: str) -> Iterator[None]:
    cut_off(lab, node)
    try:
        yield
    finally:
        heal(lab, node)


def kill_containers(lab: Lab, namespace: str, pods: Sequence[str], container: str) -> None:
    """SIGKILL every process of this container in all of these pods, at one moment."""
    _signal(lab, "KILL", _processes(lab, namespace, pods, container))


@contextmanager
def container_frozen(lab: Lab, namespace: str, pod: str, container: str) -> Iterator[None]:
    """Its processes stand still, and the kernel goes on accepting connections for them."""
    found = _processes(lab, namespace, [pod], container)
    _signal(lab, "STOP", found)
    try:
        yield
    finally:
        _signal(lab, "CONT", found)


def claim_directory(lab: Lab, namespace: str, claim: str) -> Path:
    """The contents of a bound claim, as a path on the machine."""
    volume = lab.kubectl.json("get", "pvc", claim, "--namespace", namespace)["spec"]["volumeName"]
    return Path(f"/proc/{lab.pid}/root{VOLUMES}/{volume}")


def _drop_rules(lab: Lab, node: str, action: str) -> None:
    for chain, direction in (("PREROUTING", "-i"), ("POSTROUTING", "-o")):
        lab.run("iptables", "--wait", "-t", "mangle", action, chain, direction, node, "-j", "DROP")


def _processes(lab: Lab, namespace: str, pods: Sequence[str], container: str) -> list[str]:
    if not pods:
        # An empty pattern would match every process of the lab.
        raise LabError("No pod is named.")
    ids = [_container_id(lab, namespace, pod, container) for pod in pods]
    found = lab.run("sh", "-c", FIND_PROCESSES, "sh", "\n".join(ids)).split()
    if not found:
        raise LabError(f"No process of container {container} runs in {', '.join(pods)}.")
    return found


def _signal(lab: Lab, signal: str, processes: Sequence[str]) -> None:
    # Killing a container's first process ends the others, so some are gone by their turn.
    lab.run("sh", "-c", f'kill -{signal} "$@" 2>/dev/null || true', "sh", *processes)


def _container_id(lab: Lab, namespace: str, pod: str, container: str) -> str:
    status = lab.kubectl.json("get", "pod", pod, "--namespace", namespace)["status"]
    for entry in (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())):
        if entry["name"] == container and "running" in entry["state"]:
            return str(entry["containerID"]).removeprefix("containerd://")
    raise LabError(f"Container {container} of pod {namespace}/{pod} is not running.")
