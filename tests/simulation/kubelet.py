"""The scheduler, the volumes and the kubelets: pods get a node, run, restart and stop."""

from dataclasses import dataclass, field

from tests.simulation.api import CLAIM, claims_of, has_ended, is_leaving, stamp, uuid_for
from tests.simulation.programs import program_of

# How long a running pod goes on seeing a ConfigMap as it was.
_SYNC_SECONDS = 30
_LONGEST_BACK_OFF = 300
_SOON = 20


@dataclass(frozen=True)
class Container:
    name: str
    image: str
    command: tuple
    env: dict
    mounts: tuple

    def __deepcopy__(self, _memo):
        return self

    @classmethod
    def of(cls, spec):
        words = (*spec.get("command", ()), *spec.get("args", ()))
        env = {entry["name"]: entry.get("value", "") for entry in spec.get("env", ())}
        return cls(
            spec["name"],
            spec["image"],
            tuple(word.replace("$$", "$") for word in words),
            {name: value.replace("$$", "$") for name, value in env.items()},
            tuple((mount["name"], mount["mountPath"]) for mount in spec.get("volumeMounts", ())),
        )


@dataclass(eq=False)
class Box:
    """A pod on its node. Its containers run in turn; the last is the main one."""

    name: str
    uid: str
    containers: tuple
    is_member: bool
    volumes: dict
    config_maps: dict
    synced: int
    tmp: dict = field(default_factory=dict)
    turn: int = 0
    process: object = None
    restarts: int = 0
    restart_at: int | None = None
    stale_since: int | None = None
    cut_off: bool = False
    shown: tuple = ()

    @property
    def is_running(self):
        return self.process is not None and self.process.code is None

    @property
    def server(self):
        return self.process.server if self.is_running else None


class Kubelet:
    def __init__(self, world):
        self._world, self._api = world, world.api
        self.boxes = {}
        # Each claim's files, by its UID.
        self.disks = {}

    def peers_of(self, box):
        return {other.name for other in self.boxes.values() if other.is_member} - {box.name}

    def step(self):
        """Whether anything is on its way."""
        busy = False
        for box in list(self.boxes.values()):
            pod = self._api.get("Pod", box.name)
            if (pod is None or pod["metadata"]["uid"] != box.uid) and not box.cut_off:
                self.discard(box)
        for pod in self._api.all("Pod"):
            box = self.boxes.get(pod["metadata"]["name"])
            if box is None:
                self._schedule(pod)
            elif box.uid == pod["metadata"]["uid"] and not has_ended(pod):
                busy |= self._run(box, pod)
        claimed = {claim["metadata"]["uid"] for claim in self._api.all(CLAIM)}
        for uid in self.disks.keys() - claimed:
            del self.disks[uid]
        return busy

    def discard(self, box):
        if box.is_running:
            box.process.kill()
        del self.boxes[box.name]

    def _schedule(self, pod):
        name, faults = pod["metadata"]["name"], self._world.faults
        claims = [self._api.get(CLAIM, claim) for claim in claims_of(pod)]
        if not all(claims) or any(map(is_leaving, claims)):
            obstacle = "persistentvolumeclaim not found"
        elif any(claim["metadata"]["uid"] in faults.late for claim in claims):
            obstacle = "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims"
        else:
            obstacle = "0/3 nodes are available: 1 node(s) were unschedulable" * (
                name in faults.down
            )
        if obstacle:
            refused = {"status": "False", "reason": "Unschedulable", "message": obstacle}
            conditions = [{"type": "PodScheduled"} | refused]
            self._api.set_status(pod, {"phase": "Pending", "conditions": conditions})
            return
        disks = {claim["metadata"]["name"]: self.bind(claim) for claim in claims}
        spec = pod["spec"]
        containers = (*spec.get("initContainers", ()), spec["containers"][0])
        box = self.boxes[name] = Box(
            name,
            pod["metadata"]["uid"],
            tuple(map(Container.of, containers)),
            is_member=pod["metadata"]["ownerReferences"][0]["kind"] == "StatefulSet",
            volumes={
                volume["name"]: disks[volume["persistentVolumeClaim"]["claimName"]]
                for volume in spec.get("volumes", ())
                if "persistentVolumeClaim" in volume
            },
            config_maps=self._config_maps(pod),
            synced=self._api.now,
        )
        self._show(box, self._api.update(pod | {"spec": spec | {"nodeName": "node"}}))

    def bind(self, claim):
        uid = claim["metadata"]["uid"]
        if "volumeName" not in claim["spec"]:
            claim = self._api.patch(claim, {"spec": {"volumeName": f"pvc-{uid}"}})
            capacity = claim["spec"]["resources"]["requests"]
            self._api.set_status(claim, {"phase": "Bound", "capacity": capacity})
        return self.disks.setdefault(uid, {})

    def _config_maps(self, pod):
        found = {}
        for volume in pod["spec"].get("volumes", ()):
            for source in volume.get("projected", {}).get("sources", [volume]):
                if "configMap" in source:
                    stored = self._api.get("ConfigMap", source["configMap"]["name"]) or {}
                    found.setdefault(volume["name"], {}).update(stored.get("data", {}))
        return found

    def _run(self, box, pod):
        if is_leaving(pod) and not box.cut_off:
            return self._stop(box, pod)
        busy = False
        if box.is_running:
            in_init = box.turn < len(box.containers) - 1
            if in_init or box.process.is_held:
                busy = self._refresh_config_maps(box, pod)
            elif self._api.now >= box.synced + 2 * _SYNC_SECONDS and not box.cut_off:
                box.config_maps, box.synced = self._config_maps(pod), self._api.now
            busy |= box.process.step()
        if not box.is_running:
            busy |= self._start_next(box, pod)
        self._show(box, pod)
        return busy

    def _refresh_config_maps(self, box, pod):
        current = self._config_maps(pod)
        if current == box.config_maps or box.cut_off:
            return False
        box.stale_since = box.stale_since or self._api.now
        if self._api.now >= box.stale_since + _SYNC_SECONDS:
            box.config_maps, box.stale_since = current, None
        return True

    def _start_next(self, box, pod):
        now, ended = self._api.now, box.process
        if ended and ended.code == 0 and box.turn < len(box.containers) - 1:
            box.turn, box.restarts = box.turn + 1, 0
        elif ended and pod["spec"].get("restartPolicy") == "Never":
            return False
        elif ended:
            if box.restart_at is None:
                pause = 5 * 2**box.restarts if box.restarts else 0
                box.restart_at = now + min(pause, _LONGEST_BACK_OFF)
            if now < box.restart_at:
                return box.restart_at - now <= _SOON
            box.restarts, box.restart_at = box.restarts + 1, None
        # An init container that only copies the image's scripts takes no time.
        while (program := program_of(box.containers[box.turn])) is None:
            box.turn += 1
        box.process = program(self._world, box, box.containers[box.turn])
        return True

    def _stop(self, box, pod):
        deadline = pod["metadata"]["deletionTimestamp"]
        if box.is_running:
            box.process.terminate()
            if box.is_running and stamp(self._api.now) < deadline:
                return deadline <= stamp(self._api.now + _SOON)
        self.discard(box)
        self._api.remove(pod)
        return True

    def _show(self, box, pod):
        process, in_main = box.process, box.turn == len(box.containers) - 1
        ready = in_main and box.is_running and process.is_ready
        shown = (box.turn, box.restarts, process and (process.code,), ready, box.cut_off)
        if shown == box.shown:
            return
        box.shown = shown
        if box.cut_off:
            # The node controller withdraws Ready, and the rest stays as it was last told.
            conditions = [
                condition | {"status": "False"} if condition["type"] == "Ready" else condition
                for condition in pod["status"].get("conditions", ())
            ]
            self._api.set_status(pod, pod["status"] | {"conditions": conditions})
            return
        phase = "Running" if in_main and process else "Pending"
        if process and not box.is_running and pod["spec"].get("restartPolicy") == "Never":
            phase = "Failed" if process.code else "Succeeded"
        *init, main = (_status_of(box, turn, ready) for turn in range(len(box.containers)))
        truths = {"PodScheduled": True, "ContainersReady": ready, "Ready": ready}
        status = {
            "phase": phase,
            "podIP": "192.0.2.1",
            "conditions": [{"type": key, "status": str(value)} for key, value in truths.items()],
            "initContainerStatuses": init,
            "containerStatuses": [main],
        }
        self._api.set_status(pod, status)


def _status_of(box, turn, ready):
    container, process = box.containers[turn], box.process
    status = {"name": container.name, "image": container.image, "restartCount": 0, "ready": False}
    if turn < box.turn:
        return status | {"state": {"terminated": {"exitCode": 0}}, "ready": True}
    if turn > box.turn or process is None:
        return status | {"state": {"waiting": {"reason": "PodInitializing"}}}
    run = uuid_for(box.uid, turn, box.restarts).replace("-", "")
    status |= {"restartCount": box.restarts, "containerID": f"containerd://{run}", "ready": ready}
    if box.is_running:
        return status | {"state": {"running": {"startedAt": stamp(process.started)}}}
    return status | {"state": {"terminated": {"exitCode": process.code}}}
