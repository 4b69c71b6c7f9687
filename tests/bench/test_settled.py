"""The playbooks on a settled cluster, alone and in hard surroundings."""

import os

import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._kube.batch import reconcile_objects

from tests.bench.distant import distant_kubeconfig
from tests.bench.timing import (
    empty_playbook,
    in_turn,
    peak_megabytes,
    play,
    seconds,
    show,
    show_ratio,
    show_times,
    timed,
)
from tests.support.cluster import playbook_command, run_playbook
from tests.support.fault_proxy import fault_proxy


def deploy(cluster, *options):
    return playbook_command("deploy", *options, **cluster.variables())


def show_settled(title, cluster, kubeconfig, folder):
    """Time, requests and memory of a `deploy` that has nothing to do."""
    cluster.deploy()
    ours, empty = in_turn(deploy(cluster), empty_playbook(folder))
    show_ratio(f"settled deploy{title} / empty playbook", ours, empty, "at most 2x")
    with fault_proxy(kubeconfig) as proxy:
        options = {f"K8S_AUTH_{name.upper()}": value for name, value in proxy.options.items()}
        megabytes = peak_megabytes(deploy(cluster), os.environ | options)
        methods = proxy.methods()
    writes = len(methods) - methods.count("GET")
    show("  API requests", f"{len(methods)}, of which {writes} writes", "30, and 0")
    show("  peak memory", f"{megabytes:.0f} MB", "120 MB")


def test_settled_deploy(cluster, kubeconfig, tmp_path):
    show_settled("", cluster, kubeconfig, tmp_path)


def test_one_task_for_each_object(cluster, kubectl, namespace, tmp_path):
    """The same objects in a namespace of their own, paused so that they cost no processor."""
    rendered = tmp_path / "objects.yaml"
    variables = cluster.variables() | {"pxc_namespace": namespace, "pxc_output": str(rendered)}
    run_playbook("render", **variables)
    objects = list(yaml.safe_load_all(rendered.read_text()))
    for obj in objects:
        if obj["kind"] == "StatefulSet":
            obj["spec"]["replicas"] = 0
    objects += [
        {key: secret[key] for key in ("apiVersion", "kind", "type", "data")}
        | {"metadata": {"name": secret["metadata"]["name"], "namespace": namespace}}
        for secret in cluster.get("secrets")
    ]
    plain = play(tmp_path, "plain", [{"kubernetes.core.k8s": {"definition": o}} for o in objects])
    timed(plain)
    theirs, ours = in_turn(plain, deploy(cluster), rounds=3)
    title = f"{len(objects)} kubernetes.core.k8s tasks / settled deploy"
    show_ratio(title, theirs, ours, "at least 5x")


def test_other_playbooks(cluster, tmp_path):
    named = {"pxc_name": cluster.name, "pxc_namespace": cluster.namespace}
    commands = {
        "render": playbook_command("render", pxc_output=str(tmp_path / "o"), **cluster.variables()),
        "plan": deploy(cluster, "--check", "--diff"),
        "status": playbook_command("status", **named),
    }
    *times, empty = in_turn(*commands.values(), empty_playbook(tmp_path), rounds=5)
    for title, ours in zip(commands, times, strict=True):
        show_ratio(f"{title} / empty playbook", ours, empty)


def test_a_distant_api_server(cluster, kubeconfig, tmp_path):
    with distant_kubeconfig(kubeconfig, tmp_path, round_trip=0.05) as distant:
        far = ["env", f"KUBECONFIG={distant}", *deploy(cluster)]
        show_ratio("settled deploy, API 50 ms away / near", *in_turn(far, deploy(cluster)))


def test_old_backups(cluster, tmp_path):
    [without] = in_turn(deploy(cluster))
    for number in range(500):
        backup = cluster.client.create(
            {
                "apiVersion": "pxc.percona.com/v1",
                "kind": "PerconaXtraDBClusterBackup",
                "metadata": {"name": f"old-{number}", "namespace": cluster.namespace},
                "spec": {"pxcCluster": cluster.name, "storageName": "s3"},
            }
        )
        done = {"state": "Succeeded", "completed": "2026-01-01T00:00:00Z", "storageName": "s3"}
        done["destination"] = f"s3://backups/{cluster.name}-{number}-full"
        cluster.client.patch(backup, {"status": done}, subresource="status")
    cluster.deploy()
    [with_backups] = in_turn(deploy(cluster))
    show_ratio("settled deploy, 500 old Backups / none", with_backups, without, "at most 1.5x")


def test_a_crowded_namespace(cluster, kubeconfig, tmp_path):
    strangers = [
        {"apiVersion": "v1", "kind": kind, "metadata": {"name": f"other-{number}"}}
        | {"data": {"key": "dmFsdWUh" * 100}}
        for kind in ("ConfigMap", "Secret")
        for number in range(1000)
    ]
    reconcile_objects(cluster.client, strangers, dry=False, namespace=cluster.namespace)
    show_settled(", 2,000 unrelated objects", cluster, kubeconfig, tmp_path)


def test_declared_users(cluster, kubeconfig, tmp_path):
    users = [{"name": f"u{n}", "dbs": [f"db{n % 20}"], "grants": ["SELECT"]} for n in range(200)]
    show_times("creating 200 declared users", [seconds(cluster.edit({"users": users}).deploy)])
    show_settled(", 200 declared users", cluster, kubeconfig, tmp_path)


def test_every_feature(cluster, kubeconfig, tmp_path):
    """All that the bundled images can run, on top of the users and the crowd from before."""
    image = cluster.resource["spec"]["pxc"]["image"]
    cluster.edit(yaml.safe_load(EVERY_FEATURE.replace("IMAGE", image)))
    show_settled(", every feature on", cluster, kubeconfig, tmp_path)


def test_teardown(cluster):
    show_times("teardown", [seconds(lambda: cluster.run("teardown"))])


EVERY_FEATURE = """
enableVolumeExpansion: true
pxc:
  configuration: "[mysqld]\\nmax_connections=200\\n"
  expose: {enabled: true}
backup:
  pitr: {enabled: true, storageName: s3}
  schedule: [{name: yearly, schedule: "0 0 1 7 *", storageName: s3, keep: 2}]
extensions:
  scheduler: {image: "IMAGE", imagePullPolicy: IfNotPresent}
  volumeGrowth: {thresholdPercent: 99, step: 1Gi, max: 2Gi}
  monitoring:
    enabled: true
    exporter: {image: "IMAGE"}
"""
