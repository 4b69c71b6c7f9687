"""The cgroup that holds a lab, and its children for the servers and for each node's pods."""

import re
from pathlib import Path

from .cache import digest
from .shell import run
from .state import NODES, Lab

ROOT = Path("/sys/fs/cgroup")
SERVERS = "servers"
# Runs its arguments in the servers' cgroup. For use inside the lab.
JOIN_SERVERS = (
    f"for procs in {ROOT}/{SERVERS}/cgroup.procs {ROOT}/*/{SERVERS}/cgroup.procs; do "
    '[ -e "$procs" ] && echo $$ >"$procs"; done; exec "$@"'
)


def is_v2() -> bool:
    return (ROOT / "cgroup.controllers").exists()


def create(lab: Lab) -> list[Path]:
    """Make the lab's cgroup in every hierarchy, and record them for `remove`."""
    name = f"pxc-lab-{digest(lab.folder)}"
    # In v2 a cgroup with processes cannot delegate, so the lab cannot nest under its caller.
    parents = [ROOT] if is_v2() else [ROOT / _mount_name(c) / own for c, own in _v1().items()]
    groups = [parent / name for parent in parents]
    lab.write("run/cgroups", "\n".join(map(str, groups)))
    for group in groups:
        for folder in (group, *(group / child for child in (SERVERS, *NODES))):
            folder.mkdir(exist_ok=True)
            if not is_v2() and (folder / "cpuset.cpus").exists():
                for setting in ("cpuset.cpus", "cpuset.mems"):
                    (folder / setting).write_text((folder.parent / setting).read_text())
        # Many servers share this one group, which would otherwise weigh as much as one process.
        if (group / "cpu.shares").exists():
            (group / "cpu.shares").write_text("4096")
    return groups


def join(groups: list[Path]) -> None:
    for group in groups:
        (group / "cgroup.procs").write_text("0")


def mount_inside(v2: bool) -> None:
    """Show the lab's cgroup as the root, and move this process out of it into a child."""
    if v2:
        run("mount", "-t", "cgroup2", "cgroup2", ROOT)
        join([ROOT / SERVERS])
        return
    run("mount", "-t", "tmpfs", "tmpfs", ROOT)
    for controllers in _v1():
        target = ROOT / _mount_name(controllers)
        run("mount", "--mkdir", "-t", "cgroup", "-o", controllers, "cgroup", target)
        join([target / SERVERS])


def delegate(lab: Lab) -> None:
    """Hand v2's controllers down to the nodes. The lab's own cgroup must be empty by now."""
    for group in _recorded(lab):
        for folder in (group.parent, group, *(group / node for node in NODES)):
            available = (folder / "cgroup.controllers").read_text().split()
            (folder / "cgroup.subtree_control").write_text(" ".join(f"+{c}" for c in available))


def remove(lab: Lab) -> bool:
    """Raises OSError while a process is still in one of them."""
    for group in _recorded(lab):
        for folder in sorted(group.glob("**/"), reverse=True):
            folder.rmdir()
    return True


def _recorded(lab: Lab) -> list[Path]:
    record = lab.folder / "run/cgroups"
    return list(map(Path, record.read_text().splitlines())) if record.exists() else []


def _v1() -> dict[str, str]:
    """This process's cgroup in each v1 hierarchy."""
    own = Path("/proc/self/cgroup").read_text()
    return dict(re.findall(r"^\d+:([^:]+):/(.*)$", own, re.MULTILINE))


def _mount_name(controllers: str) -> str:
    return controllers.removeprefix("name=")
