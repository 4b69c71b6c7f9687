"""Building the images from their real Containerfiles, without a registry, and loading them."""

import os
import shutil
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .cache import CACHE, cached, digest
from .programs import DEBIAN_RELEASE, ansible_operator, debian_sources
from .shell import locked, run, say, side_by_side
from .state import CHECKOUT, NODES, Lab

TAG = "0.2.0"
BASE = f"debian:{DEBIAN_RELEASE}-slim"
BUILDAH = (
    # In a mount namespace of its own, it leaves nothing mounted, even when killed.
    *("unshare", "--mount", "buildah"),
    f"--root={CACHE}/layers",
    f"--runroot={CACHE}/layers-run",
    "--storage-driver=overlay",
)
APT_SETTINGS = "/etc/apt/apt.conf.d/99machine"
SECONDS_TO_KEEP_OLD_ARCHIVES = 600


@dataclass(frozen=True)
class Image:
    """A folder with a Containerfile whose build context is the checkout."""

    containerfile: Path
    # Takes the place of the image that its FROM names.
    base: "Image | None" = None
    # Makes a program that joins the context.
    program: Callable[[], Path] | None = None
    # Those of an earlier release, for the test of an upgrade.
    checkout: Path = CHECKOUT
    tag: str = TAG

    @property
    def name(self) -> str:
        return self.containerfile.parent.name

    @property
    def reference(self) -> str:
        return f"pxc-k8s/{self.name}:{self.tag}"

    @property
    def record_name(self) -> str:
        return f"image-{self.name}" + ("" if self.tag == TAG else f"-{self.tag}")

    def sources(self) -> list[Path]:
        """The files that its COPY steps take from the checkout."""
        steps = self.containerfile.read_text().replace("\\\n", " ").splitlines()
        copies = [s.split() for s in steps if s.startswith("COPY ") and "--from=" not in s]
        patterns = [word for copy in copies for word in copy[1:-1] if not word.startswith("--")]
        roots = [root for pattern in patterns for root in self.checkout.glob(pattern)]
        paths = {path for root in roots for path in (root, *root.rglob("*"))}
        return sorted(p for p in paths if p.is_file() and "__pycache__" not in p.parts)

    def content_key(self) -> str:
        files = (self.containerfile, *self.sources())
        contents = [(f.relative_to(self.checkout), f.stat().st_mode, f.read_bytes()) for f in files]
        inputs = [self.base and self.base.content_key(), self.program and self.program()]
        return digest(self.reference, contents, *filter(None, inputs))


IMAGES = {
    Path(folder).name: Image(CHECKOUT / folder / "Containerfile")
    for folder in ("lab/sandbox", "images/galera", "images/haproxy")
}
# Built only when asked for, since its base takes minutes to compile.
OPERATOR = Image(
    CHECKOUT / "images/operator/Containerfile",
    base=Image(CHECKOUT / "lab/operator-base/Containerfile", program=ansible_operator),
)


def build(image: Image) -> Path:
    """Return the image's archive. Builds take turns, so that they share their first layers."""

    def make(folder: Path) -> None:
        if image.base:
            build(image.base)
        with locked(CACHE / "layers.lock"), TemporaryDirectory() as context:
            for source in image.sources():
                copy = context / source.relative_to(image.checkout)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source, copy, follow_symlinks=False)
            if image.program:
                shutil.copy2(image.program(), context)
            _ensure_base()
            run(
                *BUILDAH,
                "build",
                "--isolation=chroot",
                "--layers",
                "--pull-never",
                "--format=docker",
                *_machine_settings(),
                *([f"--from={image.base.reference}"] if image.base else []),
                f"--file={image.containerfile}",
                f"--tag={image.reference}",
                context,
            )
            archive = f"docker-archive:{folder}/image.tar:{image.reference}"
            run(*BUILDAH, "push", image.reference, archive)
        for old in folder.parent.iterdir():
            if time.time() - old.stat().st_mtime > SECONDS_TO_KEEP_OLD_ARCHIVES:
                shutil.rmtree(old)

    folder = cached(image.record_name, image.content_key(), make)
    folder.touch()
    return folder / "image.tar"


def load(lab: Lab, image: Image) -> None:
    """Bring the image up to date on every node. Running containers keep the one they have."""
    record = lab.folder / "run" / image.record_name
    with locked(record):
        if record.read_text() == image.content_key():
            return
        archive = build(image)
        command = ("ctr", "--namespace=k8s.io", "images", "import", str(archive))
        side_by_side(*(partial(lab.run, *command, node=node) for node in NODES))
        record.write_text(archive.parent.name)
        say(f"Loaded {image.reference}")


def _ensure_base() -> None:
    """Make the equal of Debian's slim image from the machine's own apt sources."""
    if f"/{BASE}" in run(*BUILDAH, "images", "--format={{.Name}}:{{.Tag}}"):
        return
    with TemporaryDirectory() as scratch:
        # As in Debian's image, installing a package starts no service.
        policy = Path(scratch, "policy-rc.d")
        policy.write_text("#!/bin/sh\nexit 101\n")
        run(
            "mmdebstrap",
            "--mode=unshare",
            "--variant=apt",
            "--include=debian-archive-keyring",
            *(f"--dpkgopt=path-exclude=/usr/share/{part}/*" for part in ("doc", "locale", "man")),
            "--dpkgopt=force-unsafe-io",
            f'--setup-hook=upload "{_apt_settings()}" {APT_SETTINGS}',
            f'--customize-hook=rm "$1{APT_SETTINGS}"',
            DEBIAN_RELEASE,
            f"{scratch}/root.tar",
            *debian_sources(),
        )
        container = run(*BUILDAH, "from", "scratch").strip()
        run(*BUILDAH, "add", container, f"{scratch}/root.tar", "/")
        run(*BUILDAH, "copy", "--chmod=755", container, policy, "/usr/sbin/")
    path = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    run(*BUILDAH, "config", f"--env={path}", "--cmd=bash", container)
    run(*BUILDAH, "commit", "--rm", container, BASE)


def _apt_settings(extra: str = "") -> Path:
    """The machine's settings for reaching its apt sources."""
    names = ("http", "https", "Check-Date", "Check-Valid-Until")
    dump = run("apt-config", "dump", "--no-empty", *(f"Acquire::{name}" for name in names))
    path = CACHE / "apt.conf"
    path.write_text(dump + extra)
    return path


def _machine_settings() -> list[str]:
    """Mounts that lend a build the machine's package settings and CAs. Empty files remain."""
    bundle = "/run/machine-ca.crt"
    pip_settings = CACHE / "pip.conf"
    index = f"index-url = {url}\n" if (url := os.environ.get("PIP_INDEX_URL")) else ""
    pip_settings.write_text(f"[global]\ncert = {bundle}\n{index}")
    mounts = {
        bundle: Path(ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"),
        APT_SETTINGS: _apt_settings(f'Acquire::https::CAInfo "{bundle}";\n'),
        "/etc/pip.conf": Path("/etc/pip.conf"),
        "/root/.config/pip/pip.conf": pip_settings,
    }
    return [f"--volume={file}:{target}:ro" for target, file in mounts.items() if file.exists()]
