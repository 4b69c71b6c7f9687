"""How soon the operator acts, what it costs at rest, and how it bears fifty clusters."""

import os
import time
from pathlib import Path

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import dig, is_ready

from lab import faults
from lab.shell import wait_until
from tests.bench.timing import show, show_times
from tests.support.cluster import LabCluster
from tests.support.operator import NAME, apply, await_settled, is_settled, lab_operator

IDLE_SECONDS = 600
PAUSED = 50
ROUNDS = 3
WRITTEN = "pxc,pxc-backup,statefulsets,pods,services,secrets,configmaps,pvc,pdb,leases,events"

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(scope="module")
def operator(lab, kubeconfig, module_namespace):
    with lab_operator(lab, [module_namespace]) as running:
        running.install()
        yield running


@pytest.fixture(scope="module")
def live(operator, kubectl, module_namespace, tmp_path_factory):
    cluster = LabCluster(kubectl, module_namespace, tmp_path_factory.mktemp("live"))
    try:
        apply(cluster)
        await_settled(cluster)
        yield cluster
    finally:
        cluster.discard()


def seconds_until(condition):
    start = time.monotonic()
    while not condition():
        assert time.monotonic() - start < 300
        time.sleep(0.1)
    return time.monotonic() - start


def rest(cluster):
    await_settled(cluster)
    time.sleep(5)


def show_reactions(lab, cluster, when):
    def get(kind, name):
        return cluster.client.get(kind, name, cluster.namespace)

    def service():
        return get(kinds.SERVICE, "demo-haproxy")

    def edit():
        label = {"edit": str(time.time_ns())}
        spec = {"haproxy": {"exposePrimary": {"labels": label}}}
        cluster.client.patch(get(kinds.CLUSTER, "demo"), {"spec": spec})
        return seconds_until(lambda: label.items() <= service()["metadata"]["labels"].items())

    def delete():
        cluster.client.delete(service())
        return seconds_until(service)

    def fail():
        faults.kill_containers(lab, cluster.namespace, ["demo-pxc-2"], "pxc")
        seconds_until(lambda: not is_ready(get(kinds.POD, "demo-pxc-2")))
        return seconds_until(lambda: dig(get(kinds.CLUSTER, "demo"), "status", "pxc", "ready") != 3)

    for title, change, rounds in (
        ("a spec edit is acted on (goal: 5 s)", edit, ROUNDS),
        ("a deleted Service is back (goal: 5 s)", delete, ROUNDS),
        ("an unready member is in status (goal: 10 s)", fail, 1),
    ):
        show_times(f"{when}: {title}", [rest(cluster) or change() for _ in range(rounds)])
    show("load average", f"{os.getloadavg()[0]:.1f}")


class Usage:
    """The operator's processes, found by their pod's cgroup."""

    def __init__(self, operator):
        [pod] = operator.pods()
        self.uid = pod["metadata"]["uid"]

    def _read(self, name):
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if self.uid in (process / "cgroup").read_text():
                    yield (process / name).read_text()
            except OSError:
                continue

    def cpu_seconds(self):
        """With the children that have ended."""
        ticks = [stat.rpartition(")")[2].split()[11:15] for stat in self._read("stat")]
        assert ticks
        return sum(int(n) for four in ticks for n in four) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        """A page that processes share counts once."""
        lines = "".join(self._read("smaps_rollup")).splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def versions(kubectl, namespace):
    listed = kubectl.json("get", WRITTEN, "-n", namespace)["items"]
    return {(o["kind"], o["metadata"]["name"], o["metadata"]["resourceVersion"]) for o in listed}


def test_reactions(lab, live):
    show_reactions(lab, live, "one cluster")


def test_at_rest(operator, live, kubectl):
    rest(live)
    usage, runs = Usage(operator), operator.runs()
    before, cpu = versions(kubectl, live.namespace), usage.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    share = (usage.cpu_seconds() - cpu) / IDLE_SECONDS
    written = sorted(entry[:2] for entry in versions(kubectl, live.namespace) - before)
    show("ten idle minutes: objects written, by anyone", written or "none", "none")
    show("ten idle minutes: runs of Ansible", operator.runs() - runs)
    show(f"ten idle minutes: CPU of {NAME}", f"{share:.2%} of a core", "under 2%")
    show("ten idle minutes: memory", f"{usage.megabytes():.0f} MB")


def test_among_paused_clusters(lab, operator, live, kubectl):
    usage, runs, peak = Usage(operator), operator.runs(), 0
    spec = live.resource["spec"] | {"pause": True}
    places = [{"name": f"paused-{n}", "namespace": live.namespace} for n in range(PAUSED)]
    start = time.monotonic()
    kubectl.apply(*(live.resource | {"metadata": place, "spec": spec} for place in places))

    def all_settled():
        nonlocal peak
        for _ in range(10):
            peak = max(peak, usage.megabytes())
            time.sleep(0.3)
        clusters = live.client.list(kinds.CLUSTER, live.namespace)
        return sum(is_settled(cluster, "paused") for cluster in clusters) == PAUSED

    wait_until(all_settled, "the paused clusters", timeout=1500)
    took = f"{time.monotonic() - start:.0f} s, in {operator.runs() - runs} runs"
    show(f"{PAUSED} paused clusters settle", took)
    show(f"{PAUSED} paused clusters: peak memory", f"{peak:.0f} MB", "under 512 MB")
    show_reactions(lab, live, f"beside {PAUSED}")
    operator.check_logs()
