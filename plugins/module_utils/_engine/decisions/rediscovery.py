"""What was once decided for a cluster, found again in its pod templates after status was lost.

Each result is the value for `status.extensions` with which the templates stay as they are.
"""

from __future__ import annotations

from collections.abc import Mapping

from ..._base.objects import Object, dig
from ..._base.state_keys import InitImage
from ..._core.decisions.tls_mode import Mode, absent_secret
from ..._features.lineage.manifests.guard import guard_in
from ..._features.upgrades.decisions.image_choice import is_enabled, is_older
from ..._spec.cluster import Cluster
from ..._spec.extensions import Timings

# The part of the spec that names the image of a container.
_PARTS = {
    "pxc": "pxc",
    "haproxy": "haproxy",
    "proxysql": "proxysql",
    "pmm-client": "pmm",
    "logs": "logcollector",
    "pitr": "backup",
}


def containers_of(pod_specs: list[Object]) -> dict[str, Object]:
    return {
        container["name"]: container
        for pod in pod_specs
        for container in (*pod.get("initContainers", []), *pod["containers"])
    }


def closest_timings(
    running: Mapping[str, Object], rendered: Mapping[Timings, Mapping[str, Object]]
) -> Timings:
    """Takes containers by name. `fast` where the spec leaves no difference to see."""

    def mismatches(timings: Timings) -> int:
        return sum(
            _timed(container) != _timed(running[name])
            for name, container in rendered[timings].items()
            if name in running
        )

    return "percona" if mismatches("percona") < mismatches("fast") else "fast"


def init_image(
    running: Mapping[str, Object], declared: Cluster, former: Cluster | None
) -> InitImage | None:
    """Percona's default is its operator's own image, which may be a mirror's or a digest.

    `former` is the last good spec, which tells an edit from what was decided.
    """
    image = dig(running, "pxc-init", "image")
    edited = former and (former.version, former.spec.init_container.image) != (
        declared.version,
        declared.spec.init_container.image,
    )
    if image in (None, declared.spec.init_container.image) or edited:
        return None
    return {"image": image, "crVersion": str(declared.version)}


def chosen_images(
    running: Mapping[str, Object], declared: Cluster, former: Cluster | None
) -> dict[str, str]:
    """Those that a version service put in place of the spec's."""
    automatic = is_enabled(declared.spec.upgrade_options.apply)
    chosen = {}
    for container, part in _PARTS.items():
        image, settings = dig(running, container, "image"), getattr(declared.spec, part)
        if image in (None, settings.image):
            continue
        if former is not None and getattr(former.spec, part).image == settings.image:
            stays = automatic or settings.is_given("image")
        else:
            stays = automatic and not is_older(image, settings.image)
        if stays:
            chosen[part] = image
    return chosen


def has_forced_guard(members: Object, declared: Cluster, former: Cluster | None) -> bool:
    """Whether the guard was put in against the spec, for a lost volume."""
    unwanted = not any(c.spec.extensions.founding_guard for c in (declared, former or declared))
    return unwanted and guard_in(members) is not None


def tls_mode(members: Object, declared: Cluster) -> Mode | None:
    """None where the template cannot tell."""
    mounted: Object = next(
        (v["secret"] for v in members.get("volumes", []) if v["name"] == "ssl"), {}
    )
    if mounted.get("secretName") == absent_secret(declared):
        return Mode.UNMOUNTED
    return Mode.ENABLED if mounted and not mounted.get("optional") else None


def _timed(container: Object) -> object:
    probe = container.get("readinessProbe", {})
    checks = [entry for entry in container.get("env", []) if entry["name"] == "HA_SERVER_OPTIONS"]
    return (
        probe.get("initialDelaySeconds", 0),
        probe.get("periodSeconds"),
        probe.get("timeoutSeconds"),
        checks,
    )
