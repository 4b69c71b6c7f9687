"""The Jobs that exchange the first member's data for restored data, and take that back.

Either may be killed at any moment. The old data counts as set aside only once a rename or a mkdir
says so, and nothing is removed before that.
"""

from __future__ import annotations

from ...._base.objects import Object
from ...._core.manifests import names
from ...._core.manifests.job_pods import job_pod, server_container
from ...._core.manifests.parts import claim_volume, env, literal, mount
from ...._core.manifests.volumes import DATA_VOLUME
from ...._spec.cluster import Cluster
from .jobs import job, scratch_name
from .plan import Plan

_FUNCTIONS = r"""set -euo pipefail
work=$DATA/$WORK
entries() { find "$1" -mindepth 1 -maxdepth 1 ! -name lost+found ! -name "$WORK" "${@:2}"; }
copy() { entries "$1" -exec cp --archive "${@:3}" --target-directory="$2" {} + && sync -f "$2"; }
empty() { rm -rf "$DATA/mysql" && entries "$DATA" -exec rm -rf {} +; }
kibibytes() { du -sk --exclude=lost+found --exclude="$WORK" "$1" | cut -f 1; }
fail() { echo "ERROR: $*" >&2; exit 1; }
"""

SWAP = (
    _FUNCTIONS
    + r"""[[ -d $SCRATCH/mysql ]] || fail 'the backup holds no database'
if [[ ! -d $work/old && ! -d $work/on-scratch ]]; then
  rm -rf "$work" "${SCRATCH:?}/$WORK"
  new=$(kibibytes "$SCRATCH") old=$(kibibytes "$DATA")
  free=$(df -k --output=avail "$DATA" | tail -n 1)
  ((new < free + old)) || fail "No space left on device: the backup needs $((new / 1024)) MiB"
  mkdir -p "$work/partial"
  # Hard links cost no time, but the restored server needs room to work beside them.
  if ((free > new * 5 / 4 + HEADROOM + old * REPLAYS)) && copy "$DATA" "$work/partial" --link; then
    mv "$work/partial" "$work/old"
  else
    rm -rf "$work/partial"
    mkdir "$SCRATCH/$WORK"
    copy "$DATA" "$SCRATCH/$WORK"
    mkdir "$work/on-scratch"
  fi
  sync -f "$DATA"
fi
empty
copy "$SCRATCH" "$DATA"
"""
)

UNDO = (
    _FUNCTIONS
    + r"""if [[ -d $work/old ]]; then
  empty
  copy "$work/old" "$DATA" --link
  mv "$work/old" "$work/partial"
elif [[ -d $work/on-scratch ]]; then
  [[ -d $SCRATCH/$WORK ]] || fail 'the old data is on the scratch volume, which is not here'
  empty
  copy "$SCRATCH/$WORK" "$DATA"
  rmdir "$work/on-scratch"
fi
sync -f "$DATA"
rm -rf "$work"
"""
)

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
