import json

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import secret_data
from ansible_collections.pxc.k8s.plugins.module_utils._kube.desired import (
    HASH_ANNOTATION,
    object_hash,
)

from tests.support.kube_objects import (
    claim_spec,
    config_map,
    edited,
    make,
    secret,
    service,
    stateful_set,
)

POD = "spec.template.spec"
MAIN = f"{POD}.containers[pxc]"
RBAC = "rbac.authorization.k8s.io"
TEMPLATE = edited(stateful_set(), {"POD.volumes": [], "MAIN.volumeMounts": []})["spec"]["template"]
JOB = {"suspend": True, "template": edited(TEMPLATE, {"spec.restartPolicy": "Never"})}

SPELLINGS = [
    stateful_set(),
    edited(stateful_set(), {"POD.nodeSelector": {}, "POD.hostNetwork": False, "MAIN.command": []}),
    edited(stateful_set(), {"MAIN.imagePullPolicy": "", "MAIN.readinessProbe.periodSeconds": 0}),
    stateful_set(env=[{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]),
    service(type="NodePort", clusterIP="", ports=[{"port": 1, "nodePort": 0, "targetPort": 0}]),
    service(clusterIP="None", publishNotReadyAddresses=False),
    secret(root="é\n", empty=""),
    make("v1", "Secret", "bare", metadata={"labels": {}}),
    config_map(readOnly="", protocol="TCP"),
    make("v1", "PersistentVolumeClaim", "data", spec=claim_spec("1.5Gi")),
    make("v1", "ResourceQuota", "quota", spec={"hard": {"pods": 1000, "requests.cpu": "2000m"}}),
    make("batch/v1", "Job", "job", spec=JOB),
    make(
        "batch/v1", "CronJob", "cron", spec={"schedule": "0 0 31 2 *", "jobTemplate": {"spec": JOB}}
    ),
    make("policy/v1", "PodDisruptionBudget", "all", spec={"maxUnavailable": 0, "selector": {}}),
    make(f"{RBAC}/v1", "Role", "none", rules=[]),
    make(
        f"{RBAC}/v1",
        "RoleBinding",
        "users",
        roleRef={"kind": "Role", "name": "none"},
        subjects=[{"kind": "User", "name": "u"}, {"kind": "ServiceAccount", "name": "s"}],
    ),
    make(
        "networking.k8s.io/v1",
        "NetworkPolicy",
        "open",
        spec={"podSelector": {}, "ingress": [{"ports": [{"port": 1}]}, {}]},
    ),
]


@pytest.mark.parametrize("obj", SPELLINGS, ids=lambda obj: obj["kind"])
def test_what_the_server_makes_of_an_object_is_no_change(obj, apply, proxy):
    created = apply(obj)
    assert created["object"]["metadata"]["annotations"][HASH_ANNOTATION] == object_hash(obj)
    assert proxy.methods()[-1] == "POST"
    assert apply(obj)["action"] == "unchanged"
    assert set(proxy.methods()) == {"GET"}


@pytest.mark.parametrize(
    ("changes", "paths"),
    [
        ({"MAIN.resources.limits.memory": "2Gi"}, [f"{MAIN}.resources.limits.memory"]),
        ({"MAIN.resources.limits.cpu": None}, [f"{MAIN}.resources.limits.cpu"]),
        (
            {"MAIN.resources": None},
            [f"{MAIN}.resources.limits.cpu", f"{MAIN}.resources.limits.memory"],
        ),
        ({"MAIN.env.0": None}, [f"{MAIN}.env[A]"]),
        ({"MAIN.env.0.value": ""}, [f"{MAIN}.env[A].value"]),
        ({"MAIN.env": [{"name": "EMPTY"}, {"name": "A", "value": "1"}]}, [f"{MAIN}.env"]),
        ({"MAIN.args": ["--one", "--two"]}, [f"{MAIN}.args"]),
        ({"MAIN.args": []}, [f"{MAIN}.args"]),
        ({"MAIN.securityContext": {}}, [f"{MAIN}.securityContext"]),
        ({"POD.automountServiceAccountToken": False}, [f"{POD}.automountServiceAccountToken"]),
        ({"POD.serviceAccountName": None}, [f"{POD}.serviceAccountName"]),
        ({"POD.serviceAccountName": "other"}, [f"{POD}.serviceAccountName"]),
        ({"POD.tolerations.0.key": "b"}, [f"{POD}.tolerations[0].key"]),
        ({"POD.tolerations": None}, [f"{POD}.tolerations"]),
        ({"POD.initContainers": [{"name": "init", "image": "x"}]}, [f"{POD}.initContainers[init]"]),
        ({"MAIN.ports.0.containerPort": 1}, [f"{MAIN}.ports[1]", f"{MAIN}.ports[3306]"]),
        (
            {"spec.updateStrategy.type": "OnDelete"},
            ["spec.updateStrategy.rollingUpdate.partition", "spec.updateStrategy.type"],
        ),
        ({"MAIN.readinessProbe.timeoutSeconds": 1, "POD.dnsPolicy": "ClusterFirst"}, []),
        ({"MAIN.volumeMounts.0.readOnly": None, "MAIN.env.1.value": None}, []),
    ],
)
def test_the_plan_names_exactly_what_the_write_changes(changes, paths, apply, live):
    before, after = stateful_set(), edited(stateful_set(), changes)
    apply(before)
    original = live(before)["spec"]
    for desired in (after, before):
        planned, written = apply(desired, check=True), apply(desired)
        assert (planned["action"], written["action"]) == ("updated", "updated")
        assert sorted(planned["paths"]) == sorted(written["paths"]) == paths
        assert apply(desired)["action"] == "unchanged"
    assert live(before)["spec"] == original


def test_another_spelling_of_a_quantity_is_not_written(apply):
    apply(stateful_set())
    respelled = stateful_set(resources={"limits": {"memory": "1Gi", "cpu": "500m"}})
    assert apply(respelled)["action"] == "unchanged"


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("containers/0/image", "other"),
        ("containers/0/args/-", "--more"),
        ("containers/0/env/1/value", "set"),
        (
            "containers/0/env/0",
            {"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}},
        ),
        ("containers/0/volumeMounts/0/readOnly", True),
        ("containers/0/readinessProbe", {"tcpSocket": {"port": 1}}),
        ("tolerations/-", {"operator": "Exists"}),
        ("volumes/0", {"name": "config", "emptyDir": {}}),
    ],
)
def test_drift_is_repaired(path, value, apply, live, tamper):
    obj = stateful_set()
    apply(obj)
    original = live(obj)["spec"]
    operation = "replace" if path[-1].isdigit() else "add"
    tamper(obj, [{"op": operation, "path": f"/spec/template/spec/{path}", "value": value}])
    assert apply(obj)["action"] == "updated"
    assert live(obj)["spec"] == original


def test_what_others_add_stays_while_ours_goes(apply, live, tamper):
    mine = {"metadata.labels.mine": "1", "spec.template.metadata.annotations.mine": "1"}
    obj = edited(stateful_set(), mine | {"POD.securityContext.fsGroup": 1})
    apply(obj)
    containers = [{"name": "pxc", "env": [{"name": "B"}]}, {"name": "mesh", "image": "x"}]
    pod = {"containers": containers, "securityContext": {"runAsUser": 7}}
    template = {"metadata": {"annotations": {"theirs": "1"}}, "spec": pod}
    tamper(obj, {"metadata": {"labels": {"theirs": "1"}}, "spec": {"template": template}})
    assert apply(obj)["action"] == "unchanged"

    apply(edited(stateful_set(), {"MAIN.env": None}))
    now = live(obj)
    pod = now["spec"]["template"]["spec"]
    assert now["metadata"]["labels"] == {"theirs": "1"}
    assert now["spec"]["template"]["metadata"]["annotations"] == {"theirs": "1"}
    assert [container["name"] for container in pod["containers"]] == ["pxc", "mesh"]
    assert pod["containers"][0]["env"] == [{"name": "B"}]
    assert pod["securityContext"] == {"runAsUser": 7}


def test_replicas_handed_to_an_autoscaler_are_not_reset(apply, live, kubectl, namespace):
    obj = edited(
        stateful_set(), {"POD.serviceAccountName": "missing", "spec.volumeClaimTemplates": None}
    )
    apply(obj)
    kubectl("scale", "statefulset/db", "--replicas=2", "-n", namespace)
    assert apply(edited(obj, {"spec.replicas": None}))["paths"] == []
    assert live(obj)["spec"]["replicas"] == 2


def test_a_service_keeps_its_addresses_and_loses_a_strangers_selector(apply, live, tamper):
    obj = service(type="NodePort")
    first = apply(obj)["object"]["spec"]
    tamper(obj, {"spec": {"selector": {"stray": "1"}}})
    assert apply(obj)["paths"] == ["spec.selector.stray"]
    assert live(obj)["spec"] == first
    tamper(obj, [{"op": "replace", "path": "/spec/ports/0/port", "value": 1}])
    apply(obj)
    assert live(obj)["spec"] == first
    plain = apply(service())["object"]["spec"]
    assert (plain["type"], plain["clusterIP"]) == ("ClusterIP", first["clusterIP"])
    assert "nodePort" not in plain["ports"][0]


def test_a_secret_loses_only_keys_that_this_manager_put_there(apply, live, tamper):
    obj = secret(kept="1", dropped="2", taken="3")
    apply(secret(generated="0"), state="created")
    apply(obj)
    apply(secret(second="4"), manager="second")
    tamper(obj, {"stringData": {"theirs": "5", "taken": "6"}})
    assert apply(secret(kept="1"))["paths"] == ["data.dropped"]
    assert set(secret_data(live(obj))) == {"generated", "kept", "taken", "second", "theirs"}
    assert apply(secret(second="4"), manager="second")["action"] == "unchanged"
    assert apply(secret(kept="1"))["action"] == "unchanged"


def test_a_changed_secret_is_written_and_never_shown(reconcile, live):
    results = [reconcile(secret(root="first-password")), reconcile(secret(root="second-password"))]
    assert secret_data(live(secret())) == {"root": b"second-password"}
    assert "root: (hidden, changed)" in results[1]["diff"][0]["after"]
    for text in ("-password", "Zmlyc3Qt", "c2Vjb25k"):
        assert text not in json.dumps(results)


def test_a_value_that_the_server_rewrites_is_accepted_until_it_drifts(apply, proxy, tamper):
    rounded_up = stateful_set(resources={"limits": {"cpu": "0.0001"}})
    apply(rounded_up)
    proxy.methods()
    assert apply(rounded_up, check=True)["action"] == "unchanged"
    assert apply(edited(rounded_up, {"metadata.labels.a": "1"}), check=True)["paths"] == [
        "metadata.labels.a"
    ]
    path = "/spec/template/spec/containers/0/resources/limits/cpu"
    tamper(rounded_up, [{"op": "add", "path": path, "value": "2"}])
    assert apply(rounded_up)["paths"] == [f"{MAIN}.resources.limits.cpu"]
    assert apply(rounded_up)["action"] == "unchanged"


def test_a_misspelt_field_is_refused_by_name(reconcile):
    assert 'unknown field "spec.prots"' in reconcile(service(prots=[]))["msg"]
