"""What a soak run does to its cluster. Each step needs a serving cluster, or one step's damage."""

import threading
import time
from contextlib import suppress

from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError

from lab.shell import wait_until
from tests.support import scenarios, volumes


def running(cluster):
    """The members whose server's container runs."""
    return [
        pod["metadata"]["name"]
        for pod in cluster.get("pods")
        if "deletionTimestamp" not in pod["metadata"]
        for status in pod["status"].get("containerStatuses", [])
        if status["name"] == "pxc" and "running" in status["state"]
    ]


def any_member(run):
    return run.chance.choice(range(run.cluster.resource["spec"]["pxc"]["size"]))


def kill_one(run):
    scenarios.kill(run.lab, run.cluster, [run.chance.choice(run.cluster.members())])


def kill_all(run):
    scenarios.kill_all(run.lab, run.cluster)


def kill_all_with_the_writer_behind(run):
    scenarios.kill_all_with_the_writer_behind(run.lab, run.cluster)


def kill_all_during_a_schema_change(run):
    def change():
        with suppress(PxcError, OSError):
            copy = "SELECT seq n FROM loadtest.seq_1_to_200000"
            run.cluster.sql(
                f"CREATE OR REPLACE TABLE loadtest.wide (n INT PRIMARY KEY) {copy}",
                "ALTER TABLE loadtest.wide ADD h CHAR(64) AS (SHA2(REPEAT(n, 2000), 256)) STORED",
            )

    def is_altering():
        states = run.cluster.sql("SET wsrep_sync_wait = 0", "SHOW PROCESSLIST")
        return any("ALTER TABLE" in str(row) for row in states)

    changing = threading.Thread(target=change)
    changing.start()
    wait_until(is_altering, "the schema change", timeout=120)
    kill_all(run)
    changing.join()


def pause(run):
    run.cluster.edit({"pause": True}).deploy()
    run.cluster.edit({"pause": False})


def pause_killed(run):
    run.cluster.edit({"pause": True}).deploy_killed(at_line="refuse queries|StatefulSet")
    run.cluster.edit({"pause": False})


def hold_one_down_then_pause(run):
    marker = volumes.hold_down(run.lab, run.cluster, f"demo-pxc-{any_member(run)}")
    run.load.await_write()
    pause(run)
    marker.unlink()


def shrink(run):
    run.cluster.edit({"pxc": {"size": 1}}).deploy(pxc_wait=False)
    time.sleep(run.chance.uniform(0, 15))
    run.cluster.edit({"pxc": {"size": 3}})


def delete_the_resource(run):
    run.cluster.kubectl("delete", "pxc", "demo", "-n", run.cluster.namespace)
    run.cluster.wait_until_gone("pxc")


def change_the_template(run):
    scenarios.change_memory(run.cluster)
    run.cluster.deploy_killed(at_line="demo: deleted Pod", after_seconds=run.chance.uniform(0, 5))


def back_up(run):
    run.back_up()


def nothing(_run):
    pass


def kill_the_rest(run):
    with suppress(Exception):
        # Pods come and go after the first step, so some may be gone by now.
        scenarios.kill(run.lab, run.cluster, running(run.cluster))


def lose_a_volume(run):
    volumes.lose(run.cluster, f"demo-pxc-{any_member(run)}")


def lose_galeras_state(run):
    data = volumes.directory(run.lab, run.cluster, f"demo-pxc-{any_member(run)}")
    (data / "grastate.dat").unlink(missing_ok=True)


def lose_the_status(run):
    patch = ("--subresource=status", "--type=json", '--patch=[{"op":"remove","path":"/status"}]')
    if run.cluster.get("pxc"):
        run.cluster.kubectl("patch", "pxc", "demo", "-n", run.cluster.namespace, *patch)


def kill_the_deploy(run):
    run.cluster.deploy_killed(at_line="demo: ", after_seconds=run.chance.uniform(0, 8))


FIRST = (
    kill_one,
    kill_all,
    kill_all_with_the_writer_behind,
    kill_all_during_a_schema_change,
    pause,
    pause_killed,
    hold_one_down_then_pause,
    shrink,
    delete_the_resource,
    change_the_template,
    back_up,
)
SECOND = (
    nothing,
    kill_the_rest,
    lose_a_volume,
    lose_galeras_state,
    lose_the_status,
    kill_the_deploy,
)
