"""The installer on a real API server. No operator's pod runs here."""

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._core.task import Task
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import ApiError, Client
from ansible_collections.pxc.k8s.plugins.module_utils._operator.percona import (
    ManagedByPerconaError,
    refuse_beside_percona,
)
from ansible_collections.pxc.k8s.plugins.modules import cluster as cluster_module
from ansible_collections.pxc.k8s.plugins.modules import operator as operator_module

from lab.shell import wait_until
from tests.support.cluster import ROOT
from tests.support.lab import fresh_namespace
from tests.support.operator import NAME, NOWHERE, remove_policies
from tests.support.percona import PERCONA, start_percona
from tests.support.podless import Podless, resource

WEBHOOK = "percona-xtradbcluster-webhook"


@pytest.fixture
def other(kubectl):
    with fresh_namespace(kubectl, "other") as name:
        yield name
    remove_policies(kubectl, name)


@pytest.fixture
def namespace(namespace, kubectl):
    yield namespace
    remove_policies(kubectl, namespace)


def install(namespace, check_mode=False, **options):
    defaults = {name: spec.get("default") for name, spec in operator_module.ARGUMENT_SPEC.items()}
    own = {"namespace": namespace, "watch": [namespace], "node_selector": NOWHERE, "wait": False}
    return Task(defaults | own | options, check_mode).perform(operator_module.run)


def deploy(namespace):
    options = {"definition": [resource(namespace, pause=True)], "name": None, "namespace": None}
    return Task(options).perform(cluster_module.run)


def names(kubectl, kind, namespace):
    return [obj["metadata"]["name"] for obj in kubectl.json("get", kind, "-n", namespace)["items"]]


def test_it_upgrades_in_place_and_takes_back_rights(kubectl, namespace, other):
    assert install(namespace, check_mode=True)["changed"]
    assert not names(kubectl, "deployments,roles", namespace)
    assert install(namespace, watch=[namespace, other])["changes"][-1].startswith("created Deploy")
    assert not install(namespace, watch=[namespace, other])["changed"]
    assert names(kubectl, "rolebindings", other)
    before = kubectl.json("get", "deployment", NAME, "-n", namespace)

    install(namespace, replicas=0, wait=True, tolerations=[{"operator": "Exists"}])
    after = kubectl.json("get", "deployment", NAME, "-n", namespace)
    assert after["metadata"]["uid"] == before["metadata"]["uid"]
    assert after["spec"]["template"]["spec"]["tolerations"] == [{"operator": "Exists"}]
    assert not names(kubectl, "roles,rolebindings", other)


def test_a_wait_that_runs_out_names_what_is_pending(kubectl, namespace):
    install(namespace)
    wait_until(lambda: "Unschedulable" in kubectl("get", "pods", "-n", namespace, "-oyaml"), "it")
    message = install(namespace, wait=True, timeout=1)["msg"]
    assert f"{NAME}-" in message
    assert "node" in message


def test_a_second_operator_needs_namespaces_of_its_own(kubectl, namespace, other):
    install(namespace)
    assert "already watches" in install(other, watch=[other, namespace])["msg"]
    assert "already watches" in install(other, watch=None, check_mode=True)["msg"]
    assert not names(kubectl, "deployments,roles", other)
    assert not install(other).get("failed")


def test_uninstalling_leaves_clusters_and_names_their_finalizers(kubectl, namespace):
    cluster = Podless(namespace)
    held = {"metadata": {"finalizers": ["percona.com/delete-ssl"]}}
    cluster.client.patch(cluster.resource, held)
    install(namespace)
    result = install(namespace, state="absent")
    cluster.client.patch(cluster.resource, {"metadata": {"finalizers": None}})
    assert result["held"] == [f"PerconaXtraDBCluster db in {namespace} (percona.com/delete-ssl)"]
    assert not names(kubectl, "deployments,pods,roles,rolebindings,services", namespace)
    assert cluster.get(kinds.CLUSTER, "db")
    assert not install(namespace, state="absent")["changed"]


@pytest.mark.parametrize("folder", ["all-namespaces", "one-namespace"])
def test_deleting_the_operators_kustomization_takes_no_cluster_along(kubectl, folder):
    found = built_kinds(kubectl, folder)
    assert {"Deployment", "ValidatingAdmissionPolicyBinding"} <= set(found)
    assert not {"CustomResourceDefinition", "Namespace"} & set(found)
    assert built_kinds(kubectl, "crds") == ["CustomResourceDefinition"] * 3


def built_kinds(kubectl, folder):
    built = kubectl("kustomize", str(ROOT / "deploy" / folder))
    return [obj["kind"] for obj in yaml.load_all(built, yaml.CSafeLoader)]


def is_admitted(client, obj):
    try:
        client.create(obj, dry=True)
    except ApiError as error:
        if "ansible.sdk.operatorframework.io/*" not in str(error):
            raise
        return False
    return True


def test_the_sdks_annotations_are_refused_where_the_operator_serves(namespace, other):
    steering = {"ansible.sdk.operatorframework.io/reconcile-period": "1s"}

    def annotated(kind, where, notes=steering):
        spec = resource(where)["spec"] if kind == kinds.CLUSTER else {"pxcCluster": "db"}
        metadata = {"name": "new", "namespace": where, "annotations": notes}
        return {"apiVersion": kind.api_version, "kind": kind.kind, "metadata": metadata} | {
            "spec": spec
        }

    earlier = Podless(namespace)
    client = earlier.client
    client.patch(earlier.resource, {"metadata": {"annotations": steering}})
    install(namespace)
    wait_until(lambda: not is_admitted(client, annotated(kinds.CLUSTER, namespace)), "the policy")

    for kind in (kinds.CLUSTER, kinds.BACKUP, kinds.RESTORE):
        assert not is_admitted(client, annotated(kind, namespace))
        assert is_admitted(client, annotated(kind, namespace, {"example.test/note": "x"}))
        assert is_admitted(client, annotated(kind, namespace, None))
        assert is_admitted(client, annotated(kind, other))
    with pytest.raises(ApiError, match="steer the operator"):
        client.patch(earlier.resource, {"metadata": {"annotations": dict.fromkeys(steering, "2s")}})
    # What was stored before the policy must not freeze its resource.
    client.patch(earlier.resource, {"metadata": {"labels": {"pxc.k8s/run": "due"}}})

    install(namespace, state="absent")
    wait_until(lambda: is_admitted(client, annotated(kinds.CLUSTER, namespace)), "it to go")


def test_nothing_is_written_where_perconas_operator_manages(kubectl, namespace, other):
    start_percona(kubectl, other, {"value": namespace})
    for refused in (deploy(namespace), install(namespace)):
        assert f"Deployment {PERCONA} in namespace {other}" in refused["msg"]
    assert not names(kubectl, "pxc,deployments,secrets", namespace)
    assert not deploy(other).get("failed")
    kubectl("scale", "deployment", PERCONA, "--replicas=0", "-n", other)
    wait_until(lambda: not deploy(namespace).get("failed"), "deploy to go ahead")


def test_the_operator_heeds_a_claim_from_elsewhere_only_if_it_has_rights(kubectl, namespace, other):
    start_percona(kubectl, other, {"value": namespace})
    client = Client()
    client.in_cluster = True
    refuse_beside_percona(client, [namespace])
    rights = ("--clusterrole=edit", f"--serviceaccount={other}:default")
    kubectl("create", "rolebinding", "percona", *rights, "-n", namespace)
    question = ("auth", "can-i", "update", "statefulsets", "-n", namespace)
    wait_until(lambda: kubectl(*question, f"--as=system:serviceaccount:{other}:default"), "rights")
    with pytest.raises(ManagedByPerconaError):
        refuse_beside_percona(client, [namespace])


def test_it_is_not_retired_while_that_would_do_harm(kubectl, namespace, other):
    start_percona(kubectl, namespace, {"value": f"{namespace},{other}"})
    Podless(other)
    invalid = Podless(namespace)
    invalid.edit(crVersion="1.12.0")
    restore = {"apiVersion": kinds.RESTORE.api_version, "kind": kinds.RESTORE.kind}
    restore = invalid.put(restore | {"metadata": {"name": "r"}, "spec": {"pxcCluster": "db"}})
    invalid.client.patch(restore, {"status": {"state": "Restoring"}}, subresource="status")
    message = install(namespace, retire_percona=True)["msg"]
    for obstacle in (f"db in {other} would be left", "spec.crVersion", "is under way"):
        assert obstacle in message
    assert names(kubectl, "deployments", namespace) == [PERCONA]


def test_it_is_not_retired_unasked_if_pods_would_restart(kubectl, namespace):
    cluster = Podless(namespace)
    for role in ("config_maps", "users", "tls", "pxc"):
        cluster.run(role)
    wait_until(lambda: names(kubectl, "pods", namespace), "a member")
    cluster.edit(pxc={"priorityClassName": "other"})
    start_percona(kubectl, namespace)
    assert "would restart db-pxc-0" in install(namespace, retire_percona=True)["msg"]
    assert not install(namespace, retire_percona=True, accept_restarts=True).get("failed")


def test_retiring_removes_what_olm_and_the_operator_made(kubectl, namespace):
    kubectl.apply(*map(olm_crd, (kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.SERVICE_VERSION)))
    wait_until(
        lambda: kubectl("get", "subscriptions,installplans,clusterserviceversions") + ".", "OLM"
    )
    for name in ("percona", "unrelated"):
        objects = {
            kinds.SUBSCRIPTION: {"status": {"installedCSV": name}},
            kinds.INSTALL_PLAN: {"spec": {"clusterServiceVersionNames": [name]}},
            kinds.SERVICE_VERSION: {},
        }
        for kind, body in objects.items():
            metadata = {"name": name, "namespace": namespace}
            kubectl.apply(
                {"apiVersion": kind.api_version, "kind": kind.kind, "metadata": metadata} | body
            )
    version = kubectl.json("get", "clusterserviceversion", "percona", "-n", namespace)
    owner = {key: version[key] for key in ("apiVersion", "kind")}
    owner |= {"name": "percona", "uid": version["metadata"]["uid"]}
    start_percona(kubectl, namespace, ownerReferences=[owner])
    kubectl.apply(webhook(namespace))

    assert not install(namespace, retire_percona=True).get("failed")
    left = names(
        kubectl, "subscriptions,installplans,clusterserviceversions,deployments", namespace
    )
    assert left == ["unrelated"] * 3 + [NAME]
    assert WEBHOOK not in kubectl("get", "validatingwebhookconfigurations")


def olm_crd(kind):
    group, version = kind.api_version.split("/")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": kinds.CRD.api_version,
        "kind": kinds.CRD.kind,
        "metadata": {"name": f"{kind.plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind.kind, "plural": kind.plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }


def webhook(namespace):
    """With no rules, so that it intercepts nothing."""
    hook = {
        "name": "validationwebhook.pxc.percona.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"service": {"name": PERCONA, "namespace": namespace}},
    }
    kind = kinds.VALIDATING_WEBHOOK
    return {
        "apiVersion": kind.api_version,
        "kind": kind.kind,
        "metadata": {"name": WEBHOOK},
        "webhooks": [hook],
    }
