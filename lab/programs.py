"""Installing the programs that the lab is made of."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import rattler

from .cache import CACHE, cached, digest
from .shell import LabError, locked, run, say
from .state import Lab

DEBIAN_RELEASE = "bookworm"
# Installed on the machine. None of them starts a service.
APT_TOOLS = (
    "buildah",
    "containernetworking-plugins",
    "curl",
    "iproute2",
    "iptables",
    "mmdebstrap",
    "xfsprogs",
)
# Only unpacked: installing them would start services and displace Docker's containerd.
APT_SERVERS = ("containerd", "etcd-server", "runc")
KUBERNETES = (
    "kubernetes-server 1.34.*",
    "kubernetes-node 1.34.*",
    "kubernetes-client 1.34.*",
    "coredns",
)
SEAWEEDFS = "seaweedfs 4.18.*"
NODEJS = "nodejs 22.*"
AZURITE = "azurite@3.37.0"
ANSIBLE_OPERATOR = (
    "github.com/operator-framework/ansible-operator-plugins/cmd/ansible-operator@v1.42.3"
)
GO = "go-nocgo >=1.26.3"
# The program only waits for events and starts Ansible, so optimising it would just slow the build.
QUICK_BUILD = ("-trimpath", "-gcflags=all=-N -l -dwarf=false", "-ldflags=-s -w")


def check_machine() -> None:
    needs = {
        "Linux": sys.platform == "linux",
        "root (try sudo)": os.geteuid() == 0,
        "apt": shutil.which("apt-get"),
    }
    if missing := [need for need, met in needs.items() if not met]:
        raise LabError(f"The lab needs Linux, root and apt. Missing here: {', '.join(missing)}.")


def debian_sources() -> list[str]:
    """The machine's own apt sources for Debian, as one-line entries."""
    line = "deb $(REPO_URI) $(RELEASE) $(COMPONENT)"
    filters = ("Identifier: Packages", "Origin: Debian")
    with _apt():
        entries = run("apt-get", "indextargets", f"--format={line}", *filters).splitlines()
    if sources := sorted({entry for entry in entries if f" {DEBIAN_RELEASE}" in entry}):
        return sources
    raise LabError(f"The lab needs apt sources for Debian {DEBIAN_RELEASE}, and found none.")


def install_apt_tools() -> None:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *APT_TOOLS]
    states = subprocess.run(query, capture_output=True, text=True).stdout.split()
    if states == ["installed"] * len(APT_TOOLS):
        return
    debian_sources()
    say(f"Installing with apt: {' '.join(APT_TOOLS)}")
    options = ("--yes", "--no-install-recommends", "--option=DPkg::Lock::Timeout=300")
    with _apt():
        run("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", *options, *APT_TOOLS)


def link_debian_servers(lab: Lab) -> None:
    folder = cached("debian-servers", digest(APT_SERVERS), lambda new: _unpack(new, *APT_SERVERS))
    _link(lab, folder / "usr/bin", "containerd", "containerd-shim-runc-v2", "ctr", "etcd", "runc")


def link_kubernetes(lab: Lab) -> None:
    folder = cached("kubernetes", digest(KUBERNETES), lambda new: conda_install(new, *KUBERNETES))
    servers = ("kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy")
    _link(lab, folder / "bin", *servers, "kubelet", "kubectl", "coredns")


def link_seaweedfs(lab: Lab) -> None:
    folder = cached("seaweedfs", digest(SEAWEEDFS), lambda new: conda_install(new, SEAWEEDFS))
    _link(lab, folder / "bin", "weed")


def link_azurite(lab: Lab) -> None:
    def install(folder: Path) -> None:
        conda_install(folder, NODEJS)
        options = ("--global", f"--prefix={folder}", "--ignore-scripts", "--no-audit", "--no-fund")
        with_node = {**os.environ, "PATH": f"{folder}/bin:{os.environ['PATH']}"}
        run(folder / "bin/npm", "install", *options, AZURITE, env=with_node)

    folder = cached("azurite", digest(NODEJS, AZURITE), install)
    # Not in bin/, which users put on their PATH.
    _link(lab, folder / "bin", "node", "azurite-blob", into="azurite")


def promtool() -> Path:
    """For the tests of the alert rules. Installing Debian's package would start Prometheus."""
    folder = cached("prometheus", digest(DEBIAN_RELEASE), lambda new: _unpack(new, "prometheus"))
    return folder / "usr/bin/promtool"


def ansible_operator() -> Path:
    """The Operator SDK's runtime, compiled from its Go module."""

    def install(folder: Path) -> None:
        settings = {"CGO_ENABLED": "0", "GOGC": "400", "GOBIN": str(folder)}
        go = shutil.which("go") or _conda_go()
        run(go, "install", *QUICK_BUILD, ANSIBLE_OPERATOR, env=os.environ | settings)

    return cached("ansible-operator", digest(ANSIBLE_OPERATOR), install) / "ansible-operator"


def _conda_go() -> Path:
    return cached("go", digest(GO), lambda new: conda_install(new, GO)) / "bin/go"


@contextmanager
def _apt() -> Iterator[None]:
    """Have apt to oneself, with fresh package lists."""
    with locked(CACHE / "apt.lock"):
        _update_package_lists()
        yield


@cache
def _update_package_lists() -> None:
    run("apt-get", "update")


def _unpack(folder: Path, *packages: str) -> None:
    with _apt():
        run("env", f"--chdir={folder}", "apt-get", "download", *packages)
    for package in folder.glob("*.deb"):
        run("dpkg-deb", "--extract", package, folder)
        package.unlink()


def conda_install(prefix: Path, *specs: str) -> None:
    async def install() -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
        await rattler.install(records, prefix, cache_dir=CACHE / "conda", show_progress=False)

    asyncio.run(install())


def _link(lab: Lab, source: Path, *names: str, into: str = "bin") -> None:
    (lab.folder / into).mkdir(exist_ok=True)
    for name in names:
        link = lab.folder / into / name
        if not link.is_symlink():
            link.symlink_to(source / name)
