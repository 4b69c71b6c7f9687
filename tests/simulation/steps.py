"""What can happen to a cluster. A step that has nothing to act on does nothing."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tests.simulation.api import CLAIM, is_leaving, stamp
from tests.simulation.errors import Violation
from tests.simulation.galera import State
from tests.simulation.ledger import Restore
from tests.simulation.volume import GRASTATE, GVWSTATE, TABLES, SavedState, save_state, saved_state
from tests.simulation.world import CLUSTER, NAME
from tests.support.resources import resource_of

BACKUP, RESTORE = f"{CLUSTER}Backup", f"{CLUSTER}Restore"
_UNSAFE = "percona.com/unsafe-pitr"
_ONE = [(0,), (0,), (1,), (2,)]
_ALL = (0, 1, 2)
_SOME = [*_ONE, (0, 1), (1, 2), (0, 2), _ALL, _ALL, _ALL]
# Longer than the kubelet's back-off, a member's grace period and the wait for an upload.
_PATIENCE = (30, 310, 620, 1900)


class Kind(NamedTuple):
    act: Callable
    group: str
    weight: float
    arguments: list
    # Whether it is worth drawing now.
    applies: Callable


KINDS = {}


def step(group, weight, arguments=((),), applies=lambda world: True):
    def register(act):
        KINDS[act.__name__] = Kind(act, group, weight, list(arguments), applies)
        return act

    return register


def take(world, text):
    """A step is its name and arguments, such as `crash 0 2`."""
    name, *words = text.split()
    KINDS[name].act(world, *(int(word) if word.isdigit() else word for word in words))
    world.ledger.judge(world)


def _pod_name(ordinal):
    return f"{NAME}-pxc-{ordinal}"


def _claim(world, ordinal):
    claim = world.api.get(CLAIM, f"datadir-{_pod_name(ordinal)}")
    return None if claim is None or is_leaving(claim) else claim


def files_of(world, ordinal):
    claim = _claim(world, ordinal)
    return claim and world.kubelet.disks.get(claim["metadata"]["uid"])


def box_of(world, ordinal):
    return world.kubelet.boxes.get(_pod_name(ordinal))


def _in_primary(world, ordinals):
    servers = (box.server for ordinal in ordinals if (box := box_of(world, ordinal)))
    return [server for server in servers if server and server.state is State.PRIMARY]


def _has_peers(world):
    return any(len(primary.members) > 1 for primary in world.galera.primaries)


def _remove_pods(world, ordinals):
    """As when a node is switched off and deleted, with whatever else used the member's volume."""
    crash(world, *ordinals)
    for ordinal in ordinals:
        files = files_of(world, ordinal)
        for box in world.kubelet.boxes.values():
            if box.is_running and any(volume is files for volume in box.volumes.values()):
                box.process.kill()
        if box := box_of(world, ordinal):
            world.kubelet.discard(box)
        if pod := world.api.get("Pod", _pod_name(ordinal)):
            world.api.remove(pod)


def _harm(world, ordinals, change, *, traceless=False):
    before = world.stored_rows()
    ordinals = [ordinal for ordinal in ordinals if files_of(world, ordinal) is not None]
    _remove_pods(world, ordinals)
    for ordinal in ordinals:
        change(ordinal, files_of(world, ordinal))
    if ordinals:
        # Their deletion was right when it was asked for, and cannot be taken back.
        going = [c["metadata"]["uid"] for c in world.api.all(CLAIM) if is_leaving(c)]
        world.ledger.note_harm(before, world.stored_rows(without=going), traceless=traceless)


# Time and passes


@step("time", 6)
def deploy(world):
    world.deploy(patience=(30, 120))


@step("time", 3)
def wait(world):
    world.wait()


@step("time", 1, [(1,), (2,), (4,)])
def ticks(world, count):
    for _tick in range(count):
        world.tick()


@step("time", 1)
def idle(world):
    world.wait(150)


@step("time", 3, [(1,), (1,), (2,), (3,), (5,), (8,)])
def passes(world, count):
    """The world comes to rest between them, but not after the last."""
    for number in range(count):
        if number:
            world.wait()
        world.run_pass()


@step("time", 3, [(1,), (1,), (2,), (3,)])
def passes_then_wait(world, count):
    """No pass sees what the last one has set in motion."""
    passes(world, count)
    world.wait()


@step("time", 1, [(2,), (4,), (7,)])
def quick_passes(world, count):
    for _pass in range(count):
        world.run_pass()
        world.tick()


@step("time", 3, [(count,) for count in (1, 1, 2, 2, 3, 3, 4, 5, 7)])
def pass_killed_after(world, writes):
    def kill(run):
        run.is_killed = run.writes == writes

    world.run_pass(kill)


@step("time", 0.5, applies=lambda world: world.writable())
def pass_under_load(world):
    world.run_pass(lambda _run: world.write())


@step("time", 0)
def calm(world):
    """Faults stop, and the user does what the passes ask. It must settle, or say why not."""
    repair(world)
    resume(world)
    report = world.deploy(_PATIENCE)
    if report.blocked and not (world.ledger.harmed or _doubts_a_newcomer(world, report)):
        raise Violation("BlockedWithoutCause", f"every volume is whole, yet: {world.advice}")
    for _attempt in range(2):
        if advises_override(world):
            accept_loss(world)
            report = world.deploy(_PATIENCE)
    if report.blocked:
        return
    if not report.settled:
        left = [finding.message for finding in report.waiting] + [c.text for c in report.changes]
        raise Violation("NeverSettles", "; ".join(left) or f"{report.due} keep writing")
    if len(world.writable()) != world.spec["pxc"]["size"]:
        raise Violation("FalselyReady", f"it is settled, but {len(world.writable())} take writes")


def _doubts_a_newcomer(world, report):
    """A member that was asked for and never joined looks like one whose volume was lost."""
    never_joined = [o for o in _ALL if TABLES not in (files_of(world, o) or {})]
    doubted = re.findall(rf"{NAME}-pxc-(\d)", world.advice.partition("whatever only")[2])
    only_reason = {finding.reason for finding in report.blocked} == {"VolumeLost"}
    return only_reason and doubted and set(map(int, doubted)) <= set(never_joined)


# Clients


@step("writes", 6, applies=lambda world: world.writable())
def write(world):
    world.write()


# Members


@step("crashes", 3, _SOME)
def crash(world, *ordinals):
    boxes = [box for o in ordinals if (box := box_of(world, o)) and box.is_running]
    world.galera.crash([box.server for box in boxes if box.server])
    for box in boxes:
        box.process.kill()


@step("crashes", 1, [*_ONE, _ALL, _ALL, _ALL, _ALL], lambda world: world.writable())
def crash_in_ddl(world, *ordinals):
    """Galera marks the state unsafe for as long as a schema change runs."""
    servers = [server for server in _in_primary(world, ordinals) if not server.desynced]
    for server in servers:
        server.catch_up()
        world.ledger.harmed = True
        save_state(server.files, SavedState(safe_to_bootstrap=saved_state(server.files)[2]))
    crash(world, *ordinals)


@step("crashes", 1, _SOME)
def evict(world, *ordinals):
    for ordinal in ordinals:
        if pod := world.api.get("Pod", _pod_name(ordinal)):
            world.api.delete(pod)


@step("outages", 2, _ONE)
def node_down(world, ordinal):
    _remove_pods(world, [ordinal])
    world.faults.down.add(_pod_name(ordinal))


@step("outages", 1, _ONE)
def drain_node(world, ordinal):
    evict(world, ordinal)
    world.faults.down.add(_pod_name(ordinal))
    world.tick()


@step("outages", 2, applies=lambda world: world.faults.down)
def nodes_up(world):
    world.faults.down.clear()


@step("outages", 1, _ONE)
def cut_off(world, ordinal):
    """From its peers, the clients and the API server. It goes on running."""
    if box := box_of(world, ordinal):
        box.cut_off = True
        if box.server:
            world.galera.cut_off(box.server)


@step("lag", 1, _ONE, _has_peers)
def lag(world, ordinal):
    for server in _in_primary(world, [ordinal]):
        server.lagging = True


@step("lag", 1, _ONE, _has_peers)
def desync(world, ordinal):
    for server in _in_primary(world, [ordinal]):
        server.desynced = True


def _has_faults(world):
    behind = any(server.lagging or server.desynced for server in world.galera.servers)
    cut = any(box.cut_off for box in world.kubelet.boxes.values())
    return behind or cut or any(vars(world.faults).values())


@step("time", 2, applies=_has_faults)
def repair(world):
    """Ends every fault that lasts."""
    for members in vars(world.faults).values():
        members.clear()
    for box in world.kubelet.boxes.values():
        box.cut_off = False
    for server in world.galera.servers:
        server.lagging = server.desynced = server.cut_off = False
        server.catch_up()


# Volumes


@step("volumes", 2, [*_ONE, *_ONE, (0, 1), (1, 2), _ALL, _ALL])
def lose_claim(world, *ordinals):
    def lose(ordinal, files):
        files.clear()
        world.api.remove(_claim(world, ordinal))

    _harm(world, ordinals, lose)


@step("volumes", 1, [*_ONE, _ALL])
def wipe_volume(world, *ordinals):
    _harm(world, ordinals, lambda _ordinal, files: files.clear())


@step("volumes", 1, _ONE)
def lose_galera_files(world, ordinal):
    def lose(_ordinal, files):
        files.pop(GRASTATE, None)
        files.pop(GVWSTATE, None)

    _harm(world, [ordinal], lose)


@step("volumes", 0.5, _ONE)
def unreadable(world, ordinal):
    crash(world, ordinal)
    world.faults.unreadable.add(_pod_name(ordinal))


@step("volumes", 1, [*_ONE, (1, 2), (1, 2), _ALL])
def late_volume(world, *ordinals):
    """The claim is made again from a snapshot of this moment, without labels, and is Pending."""
    ordinals = [ordinal for ordinal in ordinals if files_of(world, ordinal) is not None]
    _remove_pods(world, ordinals)
    for ordinal in ordinals:
        claim, files = _claim(world, ordinal), files_of(world, ordinal)
        world.api.remove(claim)
        spec = {key: value for key, value in claim["spec"].items() if key != "volumeName"}
        metadata = {"name": claim["metadata"]["name"]}
        uid = world.api.create(claim | {"metadata": metadata, "spec": spec})["metadata"]["uid"]
        world.kubelet.disks[uid] = files
        del world.kubelet.disks[claim["metadata"]["uid"]]
        world.faults.late.add(uid)


@step("snapshots", 0.5)
def snapshot(world):
    world.snapshots = {o: dict(files) for o in _ALL if (files := files_of(world, o))}


@step("snapshots", 2, [*_ONE, _ALL, _ALL], lambda world: world.snapshots)
def roll_back(world, *ordinals):
    def put_back(ordinal, files):
        files.clear()
        files.update(world.snapshots[ordinal])

    ordinals = [ordinal for ordinal in ordinals if ordinal in world.snapshots]
    volumes = [files for o in ordinals if (files := files_of(world, o)) is not None]
    if any(TABLES not in files for files in volumes):
        # It passes for the volume that was lost.
        world.ledger.excuse_unseen(world.ledger.destroyed)
    _harm(world, ordinals, put_back, traceless=True)


# The resource


@step("scaling", 3, [(1,), (1,), (2,), (3,), (3,)])
def scale(world, size):
    world.edit({"pxc": {"size": size}})


@step("pausing", 2, applies=lambda world: not world.spec.get("pause"))
def pause(world):
    world.edit({"pause": True})


@step("time", 4, applies=lambda world: world.spec.get("pause"))
def resume(world):
    world.edit({"pause": None})


@step("resource", 1)
def lose_status(world):
    world.api.set_status(world.api.get(CLUSTER, NAME), {})


@step("resource", 1.5, [(), ("pods",)])
def lose_resource(world, *with_pods):
    """It is deleted with all that it owns, and applied again."""
    if with_pods:
        _remove_pods(world, _ALL)
    world.api.remove(world.api.get(CLUSTER, NAME))
    world.tick()
    world.edit({})


@step("time", 12, applies=lambda world: advises_override(world))
def accept_loss(world):
    """Only once a pass has reported a loss, or named the member to start from."""
    if not advises_override(world):
        return
    advice = world.advice
    if world.spec.get("extensions", {}).get("recovery"):
        withdraw_override(world)
        world.run_pass()
    override = {"acceptDataLoss": True}
    if ahead := re.search(rf"({NAME}-pxc-\d) is ahead", advice):
        override = {"bootstrapFrom": ahead[1]}
    elif "bootstrapFrom" in advice:
        override["bootstrapFrom"] = next(iter(re.findall(rf"({NAME}-pxc-\d) at ", advice)), None)
    world.edit({"extensions": {"recovery": override}})
    world.ledger.accepted, world.advice = "acceptDataLoss" in override, ""


def advises_override(world):
    return "acceptDataLoss" in world.advice


@step("time", 1, applies=lambda world: world.spec.get("extensions", {}).get("recovery"))
def withdraw_override(world):
    world.edit({"extensions": {"recovery": None}})


# Backups


def _backups(world):
    return [b for b in world.api.all(BACKUP) if b.get("status", {}).get("state") == "Succeeded"]


@step("backups", 1.5, applies=lambda world: len(world.api.all(BACKUP)) < 3 and world.writable())
def back_up(world):
    name = f"backup-{len(world.api.all(BACKUP)) + 1}"
    world.api.create(resource_of("Backup", {"pxcCluster": NAME, "storageName": "backups"}, name))
    world.ledger.abandoned_at[name] = world.ledger.abandoned


@step(
    "backups",
    3,
    [("newest",), ("newest", "date"), *[("newest", "latest")] * 2, ("oldest", "latest")],
    lambda world: _backups(world) and not world.ledger.restore,
)
def restore(world, which, target=None):
    """The date is that of the last write, which is thereby left out."""
    backups, ledger = _backups(world), world.ledger
    if not backups or ledger.restore or (target and not world.spec["backup"]["pitr"]["enabled"]):
        return
    backup = backups[-1 if which == "newest" else 0]
    spec = {"pxcCluster": NAME, "backupName": backup["metadata"]["name"]}
    wanted = _rows_of(world, backup)
    if target == "latest":
        spec["pitr"], wanted = {"type": target}, None
    elif target and (last := 1 << len(ledger.times) >> 1) & ledger.owed:
        date = stamp(ledger.times[-1]).replace("T", " ").removesuffix("Z")
        spec["pitr"], wanted = {"type": target, "date": date}, ledger.owed & ~last
    name = _create_restore(world, spec)
    ledger.restore = Restore(name, wanted, ledger.abandoned_at[spec["backupName"]])


def _refused_replay(world):
    last = next(reversed(world.api.all(RESTORE)), {})
    status = last.get("status", {})
    return status.get("state") == "Failed" and _UNSAFE in status["comments"] and last


@step("backups", 3, applies=_refused_replay)
def accept_gaps(world):
    """Only once a restore has failed, and has reported what its replay would go without."""
    if refused := _refused_replay(world):
        name = _create_restore(world, refused["spec"], {_UNSAFE: "true"})
        backup = world.api.get(BACKUP, refused["spec"]["backupName"])
        world.ledger.restore = Restore(name, _rows_of(world, backup), abandoned=0, exact=False)


def _rows_of(world, backup):
    return world.store[backup["status"]["destination"].removeprefix("s3://")].rows


def _create_restore(world, spec, annotations=None):
    resource = resource_of("Restore", spec, f"restore-{len(world.api.all(RESTORE)) + 1}")
    resource["metadata"]["annotations"] = annotations or {}
    return world.api.create(resource)["metadata"]["name"]


@step("backups", 0.3, applies=_backups)
def cut_downloads(world):
    world.faults.cut_downloads.add("backups")


def _job_boxes(world):
    boxes = world.kubelet.boxes.values()
    return [box for box in boxes if box.is_running and not box.is_member]


@step("backups", 1, applies=_job_boxes)
def kill_jobs(world):
    """And the collector."""
    for box in _job_boxes(world):
        box.process.kill()
