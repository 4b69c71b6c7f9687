"""Data to restore, and restores without the start-up of a playbook."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._core.task import Task
from ansible_collections.pxc.k8s.plugins.module_utils._engine.settle import settle
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.record import read_run
from ansible_collections.pxc.k8s.plugins.modules import drill as drill_module
from ansible_collections.pxc.k8s.plugins.modules import restore as restore_module

from lab import faults
from lab.shell import wait_until
from tests.support.backups import azure_secret, azure_storage, back_up, s3_storage
from tests.support.cluster import LabCluster

ROWS = "SELECT id FROM shop.orders ORDER BY id"
_NUMBERS = itertools.count(1000)


def perform(module, cluster, **options):
    defaults = {option: spec.get("default") for option, spec in module.ARGUMENT_SPEC.items()}
    given = {"name": cluster.name, "namespace": cluster.namespace, "timeout": 900}
    return Task(defaults | given | options, progress=print, warn=print).perform(module.run)


def restore(cluster, backup, **options):
    return perform(restore_module, cluster, backup=backup, **options)


def drill(cluster, backup, **options):
    return perform(drill_module, cluster, backup=backup, **options)


def run_passes(cluster, until=None):
    return settle(
        Task({}, progress=print), cluster.name, cluster.namespace, timeout=900, until=until
    )


def run_until(cluster, stage, *, begun=False):
    """Leaves the restore at that stage, as a run that is killed there would."""

    def reached(ctx):
        run = read_run(ctx)
        assert run, f"the restore ended before {stage.name}"
        return run.progress.stage == stage and (run.progress.mark or not begun)

    return run_passes(cluster, reached)


def ask_for_restore(cluster, name, **spec):
    return cluster.client.create(
        {
            "apiVersion": "pxc.percona.com/v1",
            "kind": "PerconaXtraDBClusterRestore",
            "metadata": {"name": name, "namespace": cluster.namespace},
            "spec": {"pxcCluster": cluster.name, **spec},
        }
    )


def outcome(cluster, name):
    status = cluster.get("pxc-restore", name)["status"]
    return status["state"], status.get("comments", "")


def set_orders(cluster, *ids):
    cluster.sql(
        "CREATE DATABASE IF NOT EXISTS shop",
        "CREATE OR REPLACE TABLE shop.orders (id INT PRIMARY KEY)",
        *(f"INSERT INTO shop.orders VALUES ({number})" for number in ids),
    )


def orders(cluster):
    """As clients see them, through the proxy."""
    return [number for (number,) in cluster.sql(ROWS)]


def collector_pods(cluster):
    return [pod for pod in cluster.get("pods") if pod["metadata"]["name"].startswith("demo-pitr-")]


def server_time(cluster):
    """A second that no earlier transaction shares."""
    [(now,)] = cluster.sql("DO SLEEP(1)", "SELECT UTC_TIMESTAMP()")
    return f"{now:%Y-%m-%dT%H:%M:%SZ}"


def good_backup(cluster, name, storage):
    backup = back_up(cluster, name, storage=storage)["backup"]
    assert backup["state"] == "Succeeded"
    return backup


def scratch_claims(cluster):
    claims = [claim["metadata"] for claim in cluster.get("pvc")]
    return [c["name"] for c in claims if not c["name"].startswith(("datadir-", "xb-"))]


@contextmanager
def deployed(kubectl, namespace, folder, spec, name="demo", documents=()):
    """With the storages s3, azure, pvc and binlogs, under a prefix of the namespace's own."""
    storages = {
        "s3": s3_storage(namespace),
        "azure": azure_storage(namespace),
        "binlogs": s3_storage(f"{namespace}/binlogs"),
    }
    cluster = LabCluster(kubectl, namespace, folder, {"backup": {"storages": storages}}, name)
    cluster.edit(spec).others += [azure_secret("azure"), *documents]
    try:
        cluster.deploy()
        yield cluster
    finally:
        cluster.discard()


def scratch_directory(lab, cluster):
    return faults.claim_directory(lab, cluster.namespace, *scratch_claims(cluster))


@contextmanager
def writing_past_the_proxies(cluster, user, password):
    """Inserts orders on the first member whenever it lets them in. Yields those acknowledged."""
    acknowledged, over = [], threading.Event()

    def write():
        while not over.wait(0.2):
            with (
                suppress(PxcError, OSError),
                cluster.session(f"{cluster.name}-pxc-0", user, password) as session,
            ):
                while not over.wait(0.1):
                    session.query(f"INSERT INTO shop.orders VALUES ({(number := next(_NUMBERS))})")
                    acknowledged.append(number)

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            wait_until(lambda: acknowledged, "the first write")
            yield acknowledged
        finally:
            over.set()
        writer.result()
