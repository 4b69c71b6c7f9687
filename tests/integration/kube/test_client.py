import json
import socket
import sys

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import secret_data
from ansible_collections.pxc.k8s.plugins.module_utils._kube import client as client_module
from ansible_collections.pxc.k8s.plugins.module_utils._kube import transport
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import ApiError, Client
from ansible_collections.pxc.k8s.plugins.module_utils._kube.events import post_event
from ansible_collections.pxc.k8s.plugins.module_utils._kube.reconciler import (
    Policy,
    Superseded,
    reconcile_object,
)

from tests.support.fault_proxy import DROP_ANSWER, DROP_REQUEST
from tests.support.kube_objects import config_map, edited, secret

pytestmark = pytest.mark.usefixtures("kubeconfig")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(transport, "RETRY_PAUSES", (0.01,) * 5)


def inline_kubeconfig(server, user):
    return {
        "clusters": [{"name": "c", "cluster": {"server": server}}],
        "users": [{"name": "u", "user": user}],
        "contexts": [{"name": "x", "context": {"cluster": "c", "user": "u", "namespace": "home"}}],
        "current-context": "x",
    }


def credential_plugin(code):
    version = "client.authentication.k8s.io/v1"
    return {"exec": {"apiVersion": version, "command": sys.executable, "args": ["-c", code]}}


@pytest.mark.parametrize("fault", [429, 500, 503, DROP_REQUEST, DROP_ANSWER])
def test_passing_faults_are_retried(fault, apply, proxy, live):
    for method in ("GET", "POST", "PUT", "DELETE"):
        proxy.inject(method, fault, fault)
    assert apply(config_map(a="1"))["action"] == "created"
    assert apply(config_map(a="2"))["paths"] == ["data.a"]
    assert apply(config_map(), state="absent")["action"] == "deleted"
    assert live(config_map()) is None
    assert not any(proxy.faults.values())


def test_retries_are_bounded(reconcile, apply, proxy):
    proxy.inject("GET", *[503] * 6)
    assert reconcile(config_map())["msg"] == "Cannot read ConfigMap settings: injected 503"
    apply(config_map())
    proxy.inject("PUT", *[409] * 50)
    assert "injected 409" in reconcile(config_map(a="2"))["msg"]
    assert proxy.methods().count("PUT") == 8


def test_a_conflict_loses_neither_write(apply, proxy, tamper):
    apply(config_map(a="1"))
    proxy.inject("PUT", lambda: tamper(config_map(), {"data": {"theirs": "1"}}))
    assert apply(config_map(a="2"))["object"]["data"] == {"a": "2", "theirs": "1"}


def test_an_object_that_the_caller_never_saw_is_not_overwritten(admin, namespace, live, tamper):
    theirs, ours = (edited(secret(root=v), {"metadata.namespace": namespace}) for v in "12")
    seen = admin.create(theirs)
    tamper(theirs, {"stringData": {"root": "3"}})
    for stale in (None, seen):
        with pytest.raises(Superseded):
            reconcile_object(admin, ours, stale, Policy(), dry=False)
    assert secret_data(live(theirs)) == {"root": b"3"}


def test_delete_spares_a_successor(admin, namespace, live):
    obj = edited(config_map(), {"metadata.namespace": namespace})
    first = admin.create(obj)
    admin.delete(first)
    second = admin.create(obj)
    admin.delete(first)
    assert live(obj) == second


def test_lists_are_paged(reconcile, admin, namespace, monkeypatch):
    reconcile([secret(f"s{number}", a="1") for number in range(5)])
    monkeypatch.setattr(client_module, "PAGE_SIZE", 2)
    listed = admin.list(kinds.SECRET, namespace, metadata_only=True)
    assert [set(obj) for obj in listed] == [{"apiVersion", "kind", "metadata"}] * 5
    assert listed[0]["kind"] == "Secret"
    assert len(admin.list(kinds.SECRET, namespace, limit=3)) == 3
    unserved = kinds.Kind("nowhere.example.com/v1", "Widget", "widgets")
    assert (admin.list(unserved, namespace), admin.serves(unserved)) == ([], False)


def test_an_event_is_posted_once(apply, proxy, admin, namespace):
    subject = apply(config_map())["object"]
    proxy.methods()
    for message in ("one", "one", "two"):
        post_event(Client(proxy.options), subject, "Tested", message)
    assert proxy.methods().count("POST") == 2
    events = admin.list(kinds.EVENT, namespace, fields="involvedObject.name=settings")
    assert sorted(event["message"] for event in events) == ["one", "two"]


def test_a_refusal_does_not_echo_a_secret(admin, namespace):
    stored = admin.create(edited(secret(root="stored-value"), {"metadata.namespace": namespace}))
    with pytest.raises(ApiError, match="illegal base64") as refused:
        admin.patch(stored, {"data": {"new": "not base64 sent-value"}})
    assert "-value" not in str(refused.value)
    assert stored["data"]["root"] not in str(refused.value)


def test_missing_permissions_name_the_user_and_groups_count(namespace, monkeypatch):
    monkeypatch.setenv("K8S_AUTH_IMPERSONATE_USER", "nobody")
    with pytest.raises(ApiError, match='User "nobody" cannot list resource "secrets"') as refused:
        Client().list(kinds.SECRET, namespace)
    assert not refused.value.passing
    monkeypatch.setenv("K8S_AUTH_IMPERSONATE_GROUPS", "readers,system:masters")
    assert Client().list(kinds.SECRET, namespace) == []


def test_bad_credentials_and_an_unknown_authority_are_told_apart(admin, lab):
    options = {"host": admin.transport._base, "api_key": "wrong"}
    with pytest.raises(ApiError, match="certificate verify failed"):
        Client(options).get(kinds.NAMESPACE, "default")
    with pytest.raises(ApiError, match="did not accept the credentials"):
        Client(options | {"ca_cert": str(lab.ca_certificate)}).get(kinds.NAMESPACE, "default")


@pytest.mark.parametrize(("listening", "why"), [(False, "refused"), (True, "timed out")])
def test_an_unreachable_server_is_named_without_its_login(listening, why, monkeypatch):
    monkeypatch.setattr(transport, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        client = Client({"host": f"https://user:word@{address}", "api_key": "token"})
        with pytest.raises(ApiError, match=f"API server at https://{address}: .*{why}") as failed:
            client.get(kinds.POD, "any")
    assert not failed.value.passing


def test_an_expired_token_is_fetched_again(proxy):
    code = """import json, os
status = {"token": str(os.getpid()), "expirationTimestamp": "2000-01-01T00:00:00Z"}
version = "client.authentication.k8s.io/v1"
print(json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status}))"""
    client = Client(
        {"kubeconfig": inline_kubeconfig(proxy.options["host"], credential_plugin(code))}
    )
    assert client.namespace == "home"
    assert client.get(kinds.POD, "any") is client.get(kinds.POD, "any") is None
    assert len({header for header in proxy.authorizations if header.startswith("Bearer ")}) == 2


def test_a_failed_credential_plugin_is_reported(proxy):
    plugin = credential_plugin("raise SystemExit('please log in')")
    with pytest.raises(PxcError, match=r"credential plugin failed.*please log in"):
        Client({"kubeconfig": inline_kubeconfig(proxy.options["host"], plugin)})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "There is no kubeconfig at"),
        ("", "cannot be used"),
        ("users: [{token: hidden-token", "not a well-formed"),
        ("users: [{user: {token: hidden-token}}]", "not a well-formed|cannot be used"),
        (json.dumps(inline_kubeconfig("", {}) | {"current-context": "y"}), "with name y"),
        (json.dumps(edited(inline_kubeconfig("", {}), {"clusters.0.cluster": {}})), "no server"),
    ],
)
def test_a_bad_kubeconfig_gives_no_client(content, message, tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
    if content is not None:
        (tmp_path / "config").write_text(content)
    with pytest.raises(PxcError, match=message) as failed:
        Client()
    assert "hidden-token" not in str(failed.value)


@pytest.mark.parametrize("name", ["", "..", "a/b"])
def test_a_name_cannot_address_anything_else(name, proxy):
    with pytest.raises(PxcError, match="not a valid Kubernetes name"):
        Client(proxy.options).get(kinds.SECRET, name)
    assert proxy.requests == []
