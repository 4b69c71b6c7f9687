"""The Jobs that exchange the first member's data for restored data, and take that back."""

from __future__ import annotations

from ...._base.objects import Object
from ...._core.manifests import names
from ...._core.manifests.job_pods import job_pod, server_container
from ...._core.manifests.parts import DATA_VOLUME, claim_volume, env, literal, mount
from ...._spec.cluster import Cluster
from ..script_texts import SWAP, UNDO
from .jobs import job, scratch_name
from .plan import Plan

_HEADROOM_KIB = 512 * 1024


def work_directory(plan: Plan) -> str:
    """In the member's volume. Hidden, so that no server takes it for a database or scans it."""
    return f".restore-{plan.uid}"


def swap_job(cluster: Cluster, plan: Plan) -> Object:
    return job(cluster, plan, "swap-job", _pod(cluster, plan, SWAP, with_scratch=True))


def undo_job(cluster: Cluster, plan: Plan) -> Object:
    """Tried without the scratch volume first, since that may be what has failed."""
    return job(cluster, plan, "undo-job", _pod(cluster, plan, UNDO, with_scratch=False))


def return_job(cluster: Cluster, plan: Plan, *, with_scratch: bool) -> Object:
    pod = _pod(cluster, plan, UNDO, with_scratch=with_scratch)
    return job(cluster, plan, "return-job", pod, retries=6)


def _pod(cluster: Cluster, plan: Plan, script: str, *, with_scratch: bool) -> Object:
    claims = {DATA_VOLUME: names.data_claim(cluster, 0)}
    if with_scratch:
        claims["scratch"] = scratch_name(cluster, plan)
    container = server_container(cluster) | {
        "name": "swap",
        "command": ["bash", "-c", literal(script)],
        "env": env(
            DATA=f"/{DATA_VOLUME}",
            SCRATCH="/scratch",
            WORK=work_directory(plan),
            HEADROOM=_HEADROOM_KIB,
            REPLAYS=int(plan.target is not None),
        ),
        "volumeMounts": [mount(name, f"/{name}") for name in claims],
    }
    volumes = [claim_volume(name, claim) for name, claim in claims.items()]
    return job_pod(cluster) | {"containers": [container], "volumes": volumes}
