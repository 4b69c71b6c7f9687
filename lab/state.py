"""Where a lab keeps its files, and how to get into it."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .shell import LabError, is_locked, run

CHECKOUT = Path(__file__).resolve().parent.parent
NODES = ("node-1", "node-2", "node-3")
# The state folder as seen inside the lab: short enough for sockets, wherever the checkout is.
INSIDE = Path("/run/lab")


@dataclass(frozen=True)
class Kubectl:
    folder: Path
    kubeconfig: Path

    def argv(self, *args: str) -> list[str]:
        return [
            str(self.folder / "bin/kubectl"),
            f"--kubeconfig={self.kubeconfig}",
            f"--cache-dir={self.folder / 'kubectl-cache'}",
            *args,
        ]

    def __call__(self, *args: str, stdin: str = "") -> str:
        return run(*self.argv(*args), stdin=stdin)

    def json(self, *args: str) -> Any:
        return json.loads(self(*args, "--output=json"))

    def apply(self, *objects: dict[str, Any]) -> None:
        listing = {"apiVersion": "v1", "kind": "List", "items": objects}
        self("apply", "--filename=-", stdin=json.dumps(listing))


@dataclass(frozen=True)
class Lab:
    folder: Path

    @classmethod
    def selected(cls) -> "Lab":
        return cls(Path(os.environ.get("PXC_LAB_DIR") or CHECKOUT / ".lab").resolve())

    @property
    def kubeconfig(self) -> Path:
        return self.folder / "kubeconfig"

    @property
    def kubectl(self) -> Kubectl:
        return Kubectl(self.folder, self.kubeconfig)

    @property
    def ca_certificate(self) -> Path:
        return self.folder / "pki/ca.crt"

    def lock_file(self, process: str) -> Path:
        """Held for as long as the process lives, so a stale PID is never trusted."""
        return self.folder / "run" / f"{process}.lock"

    def is_running(self, process: str = "init") -> bool:
        return is_locked(self.lock_file(process))

    def require_running(self) -> None:
        if not self.is_running():
            raise LabError(f"No lab runs in {self.folder}. Start it with `make lab-up`.")

    @property
    def pid(self) -> int:
        """The machine's ID of the lab's first process. Killing it ends the whole lab."""
        self.require_running()
        return int((self.folder / "run/init.pid").read_text())

    def url(self, name: str) -> str:
        """The address on the machine's loopback of `api`, `s3`, `s3-tls` or `azurite`."""
        urls: dict[str, str] = json.loads((self.folder / "urls.json").read_text())
        return urls[name]

    def in_network(self, argv: list[str]) -> list[str]:
        """Wrap a command so that it reaches Service and pod addresses, and nothing else."""
        return ["nsenter", f"--target={self.pid}", "--net", *argv]

    def inside(self, argv: list[str], node: str | None = None) -> list[str]:
        """Wrap a command so that it runs in all namespaces of the lab, or of one node."""
        namespaces = ["--net", "--mount", "--pid", "--uts", "--cgroup"]
        lab_pid = self.pid
        if node:
            node_pid = (self.folder / f"run/{node}.pid").read_text().strip()
            argv = ["nsenter", f"--target={node_pid}", *namespaces, *argv]
        programs = f"PATH={INSIDE}/bin:/usr/sbin:/usr/bin"
        return ["nsenter", f"--target={lab_pid}", *namespaces, "env", "-i", programs, *argv]

    def run(self, *argv: str, node: str | None = None, stdin: str = "") -> str:
        return run(*self.inside(list(argv), node), stdin=stdin)

    def write(self, name: str, content: str | dict[str, Any]) -> Path:
        """Write a file in the state folder, and return its path inside the lab."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return INSIDE / name
