"""The members' pod template while a new configuration is tried on one of them.

Pods read their ConfigMap again at every start of a container, so the new text stays out of it until
it is proven. It lies in a ConfigMap of its own, which only the first start of one member reads.
"""

from __future__ import annotations

import hashlib
import json
from typing import NamedTuple

from ...._base import kinds
from ...._base.objects import Object, annotations_of, dig
from ...._core.manifests import names
from ...._core.manifests.hashes import configuration_hash
from ...._core.manifests.labels import component_labels
from ...._core.manifests.parts import config_map_volume, manifest, mount
from ...._spec.cluster import Cluster
from ..script_texts import CHOOSE_FILES
from .config_maps import CONFIGURATION_FILE, TUNING_FILE, tuning

COMPONENT = "configuration-trial"
TRIAL = "pxc.k8s/configuration-trial"
CONFIGURATION_HASH = "percona.com/configuration-hash"

_FOLDERS = ("config", "auto-config")
_CANDIDATE = "trial-candidate"


class Trial(NamedTuple):
    member: str
    # The name of the ConfigMap with the new files.
    candidate: str
    # What CONFIGURATION_HASH will be once they are in force.
    content: str
    # A digest of the rest of the template.
    template: str
    since: str


def trial_of(pod_or_template: Object | None) -> Trial | None:
    text = annotations_of(pod_or_template).get(TRIAL)
    return Trial(**json.loads(text)) if text else None


def candidate(cluster: Cluster, *, syncs: bool) -> Object:
    """Named after its content, so that no kubelet can hand a pod an earlier one."""
    data = {
        CONFIGURATION_FILE: cluster.spec.pxc.configuration,
        TUNING_FILE: tuning(cluster, syncs=syncs),
    }
    name = f"{names.workload(cluster, 'pxc')}-trial-{_digest(data)}"
    labels = component_labels(cluster, COMPONENT)
    return manifest(cluster, kinds.CONFIG_MAP, name, labels, data=data)


def content_hash(configuration: str) -> str:
    source = {"kind": kinds.CONFIG_MAP.kind, "data": {CONFIGURATION_FILE: configuration}}
    return configuration_hash(source if configuration else None)


def template_digest(template: Object) -> str:
    """Of all but the configuration."""
    annotations = annotations_of(template) | {CONFIGURATION_HASH: ""}
    return _digest([annotations, dig(template, "metadata", "labels"), template["spec"]])


def on_trial(template: Object, trial: Trial) -> Object:
    spec = template["spec"]
    containers = [
        _choosing(entry, trial) if entry["name"] == "pxc" else entry for entry in spec["containers"]
    ]
    volumes = [
        *spec["volumes"],
        config_map_volume(_CANDIDATE, trial.candidate),
        *({"name": f"trial-{name}", "emptyDir": {"medium": "Memory"}} for name in _FOLDERS),
    ]
    annotations = annotations_of(template) | {TRIAL: json.dumps(trial._asdict())}
    return {
        "metadata": template["metadata"] | {"annotations": annotations},
        "spec": spec | {"containers": containers, "volumes": volumes},
    }


def _choosing(server: Object, trial: Trial) -> Object:
    mounts = [mount(_CANDIDATE, "/trial/candidate")]
    for entry in server["volumeMounts"]:
        if (name := entry["name"]) in _FOLDERS:
            mounts += [
                mount(name, f"/trial/proven/{name}"),
                mount(f"trial-{name}", f"/trial/used/{name}"),
                mount(f"trial-{name}", entry["mountPath"]),
            ]
        else:
            mounts.append(entry)
    command = ["bash", "-c", CHOOSE_FILES, trial.member, *server["command"]]
    return server | {"command": command, "volumeMounts": mounts}


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:10]
