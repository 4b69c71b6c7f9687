"""Bringing the lab up, and taking it down."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from . import cgroups, control_plane, images, network, nodes, pki, programs, storage, stores
from .cache import CACHE, digest
from .processes import end_namespaces, start_namespaces
from .shell import LabError, locked, side_by_side
from .state import CHECKOUT, NODES, Lab


def up(lab: Lab) -> None:
    """Start whatever does not run yet. A lab that was killed starts again empty."""
    _check_folders(lab)
    with locked(_turn(lab)):
        if not _is_booted(lab):
            _clear(lab)
            lab.folder.mkdir(mode=0o700, parents=True)
            lab.write("logs/init.log", "")
            start_namespaces(lab)
            pki.create(lab)
        with ThreadPoolExecutor(8) as pool:
            kubernetes = pool.submit(programs.link_kubernetes, lab)
            s3 = pool.submit(programs.link_seaweedfs, lab)
            azurite = pool.submit(programs.link_azurite, lab)
            programs.install_apt_tools()
            builds = pool.submit(lambda: [images.build(i) for i in images.IMAGES.values()])
            programs.link_debian_servers(lab)
            if not _is_booted(lab):
                _boot(lab)
            kubernetes.result()
            _start_kubernetes(lab)
            s3.result()
            azurite.result()
            side_by_side(partial(stores.start_s3, lab), partial(stores.start_azurite, lab))
            stores.create_services(lab)
            for image in images.IMAGES.values():
                images.load(lab, image)
            builds.result()


def down(lab: Lab) -> None:
    with locked(_turn(lab)):
        _clear(lab)


def _check_folders(lab: Lab) -> None:
    """The lab mounts its own /run, and each node its own /var/lib and /var/log."""
    if any(map(CACHE.resolve().is_relative_to, ("/run", "/var/lib", "/var/log"))):
        raise LabError(f"Nodes cannot see the cache in {CACHE}. Set XDG_CACHE_HOME elsewhere.")
    for folder in (CHECKOUT, lab.folder):
        if folder.is_relative_to("/run"):
            raise LabError(f"The lab cannot see {folder}. Use a folder outside /run.")


def _clear(lab: Lab) -> None:
    is_ours = (lab.folder / "logs/init.log").exists()
    if not is_ours and any(file.is_file() for file in lab.folder.rglob("*")):
        raise LabError(f"{lab.folder} holds files that are not a lab's, so it is left alone.")
    end_namespaces(lab)


def _boot(lab: Lab) -> None:
    """The steps that cannot be repeated. A lab interrupted among them is made anew."""
    if cgroups.is_v2():
        cgroups.delegate(lab)
    network.set_up_router(lab)
    for node in NODES:
        nodes.boot(lab, node)
    lab.write("run/booted", "")


def _is_booted(lab: Lab) -> bool:
    return (lab.folder / "run/booted").exists() and all(map(lab.is_running, ("init", *NODES)))


def _start_kubernetes(lab: Lab) -> None:
    side_by_side(
        partial(control_plane.start_api_server, lab),
        *(partial(nodes.start_containerd, lab, node) for node in NODES),
    )
    side_by_side(
        partial(control_plane.start_controllers, lab),
        partial(storage.start, lab),
        *(partial(nodes.start_kubelet, lab, node) for node in NODES),
    )
    control_plane.start_service_proxy(lab)


def _turn(lab: Lab) -> Path:
    return CACHE / f"lab-{digest(lab.folder)}.lock"
