import pytest

from lab.shell import wait_until
from tests.support.kube_objects import (
    claim_spec,
    config_map,
    edited,
    make,
    secret,
    service,
    stateful_set,
    widget_crd,
)

RELEASE = [{"op": "remove", "path": "/metadata/finalizers"}]


def actions(result):
    assert not result.get("failed"), result["msg"]
    return [entry["action"] for entry in result["objects"]]


def test_objects_come_in_dependency_order_and_go_in_reverse(reconcile, group, namespace, proxy):
    inner = f"{namespace}-inner"
    widget = make(f"{group}/v1", "Widget", "w", spec={"off": False, "none": [], "text": ""})
    objects = [widget, config_map(), widget_crd(group), make("v1", "Namespace", inner)]
    assert actions(reconcile(objects, namespace=inner, check=True)) == ["created"] * 4
    assert set(proxy.methods()) == {"GET"}
    created = reconcile(objects, namespace=inner)
    assert actions(created) == ["created"] * 4
    assert created["objects"][0]["object"]["spec"] == widget["spec"]
    assert actions(reconcile(objects, namespace=inner)) == ["unchanged"] * 4
    assert actions(reconcile(objects, namespace=inner, state="absent")) == ["deleted"] * 4
    deleted = [path for method, path in proxy.requests if method == "DELETE"]
    assert [path.split("/")[-2] for path in deleted[:2]] == ["widgets", "configmaps"]


def test_an_unknown_kind_is_absent_and_cannot_be_present(reconcile, live):
    objects = [config_map(), make("nowhere.example.com/v1", "Widget", "w")]
    assert actions(reconcile(objects, state="absent")) == ["unchanged"] * 2
    assert "does not serve Widget" in reconcile(objects)["msg"]
    assert live(config_map()) is None


def test_an_object_given_twice_is_refused(reconcile):
    assert reconcile([config_map(), config_map()])["msg"] == "ConfigMap settings is given 2 times."


def test_many_unchanged_objects_cost_one_request(reconcile, proxy):
    objects = [config_map(f"c{number}") for number in range(60)]
    assert actions(reconcile(objects)) == ["created"] * 60
    assert proxy.methods() == ["GET"] + ["POST"] * 60
    assert actions(reconcile(objects)) == ["unchanged"] * 60
    assert proxy.methods() == ["GET"]
    # These lie beyond the one page that is worth listing for so few.
    assert actions(reconcile(objects[7:10])) == ["unchanged"] * 3
    assert proxy.methods() == ["GET"] * 4


def test_a_failure_reports_what_was_done(reconcile):
    result = reconcile([config_map(), stateful_set(image="")])
    assert (result["failed"], result["changed"]) == (True, True)
    assert "image: Required value" in result["msg"]
    assert [entry["name"] for entry in result["objects"]] == ["settings"]


def test_created_never_updates(apply):
    apply(config_map(a="1"), state="created")
    assert apply(config_map(a="2"), state="created")["object"]["data"] == {"a": "1"}


def test_conditions_guard_each_write(apply, reconcile):
    newer = "to_number(desired.data.a) > to_number(live.data.a)"
    assert apply(config_map(a="2"), create_when="desired.data.b")["object"] is None
    assert apply(config_map(a="2"), create_when="desired.data.a")["action"] == "created"
    assert apply(config_map(a="1"), update_when=newer)["action"] == "unchanged"
    assert apply(config_map(a="3"), update_when=newer)["action"] == "updated"
    for value, action in (("1", "unchanged"), ("3", "deleted")):
        entry = apply(config_map(), state="absent", delete_when=f"live.data.a == '{value}'")
        assert entry["action"] == action
    assert "update_when is not a JMESPath" in reconcile(config_map(), update_when="a ==")["msg"]


def test_waiting_ends_when_the_condition_holds_or_names_what_is_pending(reconcile, tamper, proxy):
    late = reconcile(config_map(), wait_until="live.data.done", wait_timeout=0)
    assert late["msg"] == "Timed out waiting for ConfigMap settings to meet 'live.data.done'."
    proxy.inject("GET", None, None, lambda: tamper(config_map(), {"data": {"done": "yes"}}))
    result = reconcile(config_map(), wait_until="live.data.done")
    assert result["objects"][0]["object"]["data"]["done"] == "yes"


def test_an_object_being_deleted_is_left_alone_until_it_has_gone(apply, reconcile, tamper, proxy):
    held = edited(config_map(), {"metadata.finalizers": ["example.com/hold"]})
    apply(held)
    stuck = reconcile(held, state="absent", wait=True, wait_timeout=0)
    assert "(finalizers: example.com/hold) to be deleted" in stuck["msg"]
    proxy.methods()
    assert apply(config_map(a="2"))["action"] == "deferred"
    assert proxy.methods() == ["GET"]
    proxy.inject("GET", None, None, lambda: tamper(held, RELEASE))
    assert apply(config_map(a="2"), wait=True)["action"] == "created"


def test_an_owner_may_be_among_the_objects(reconcile, live):
    owner = {"kind": "Service", "name": "db"}
    assert "does not exist" in reconcile(config_map(), owner=owner)["msg"]
    objects = [config_map(), service()]
    assert actions(reconcile(objects, owner=owner, check=True)) == ["created"] * 2
    assert actions(reconcile(objects, owner=owner)) == ["created"] * 2
    [reference] = live(config_map())["metadata"]["ownerReferences"]
    assert (reference["uid"], reference["controller"]) == (live(service())["metadata"]["uid"], True)
    assert actions(reconcile(objects, owner=owner)) == ["unchanged"] * 2
    elsewhere = edited(config_map(), {"metadata.namespace": "elsewhere"})
    assert "cannot own" in reconcile(elsewhere, owner=owner)["msg"]
    assert reconcile(config_map())["objects"][0]["paths"] == []
    assert "ownerReferences" not in live(config_map())["metadata"]


@pytest.mark.parametrize(
    "options",
    [{}, {"recreate": {"kinds": ["Job"]}}, {"recreate": {"messages": ["something else"]}}],
)
def test_an_immutable_field_is_named_with_the_way_out(options, apply, reconcile):
    apply(stateful_set())
    message = reconcile(edited(stateful_set(), {"spec.serviceName": "x"}), **options)["msg"]
    assert message.startswith("StatefulSet db cannot be changed in spec.serviceName. ")
    assert "option recreate" in message


@pytest.mark.parametrize("propagation", ["Background", "Foreground", "Orphan"])
def test_recreation_treats_dependents_as_asked(propagation, apply, live, tamper):
    obj = stateful_set()
    old = apply(obj)["object"]
    tamper(obj, {"spec": {"template": {"metadata": {"annotations": {"theirs": "1"}}}}})
    apply(config_map(), owner={"api_version": "apps/v1", "kind": "StatefulSet", "name": "db"})
    bigger = edited(obj, {"spec.volumeClaimTemplates.0.spec": claim_spec("2Gi")})
    recreate = {"propagation": propagation}
    assert apply(bigger, recreate=recreate, check=True)["action"] == "recreated"
    new = apply(bigger, recreate=recreate)
    assert new["action"] == "recreated"
    assert new["object"]["metadata"]["uid"] != old["metadata"]["uid"]
    assert new["object"]["spec"]["template"]["metadata"]["annotations"] == {"theirs": "1"}
    assert apply(bigger)["action"] == "unchanged"
    wait_until(lambda: bool(live(config_map())) == (propagation == "Orphan"), "the dependent")


def test_a_service_is_recreated_as_headless(apply):
    apply(service())
    assert apply(service(clusterIP="None"), recreate={})["object"]["spec"]["clusterIPs"] == ["None"]


def test_a_recreated_secret_keeps_the_keys_of_others(apply, tamper):
    apply(secret(mine="1"))
    tamper(secret(), {"stringData": {"theirs": "2"}})
    new = apply(secret(mine="1") | {"type": "example.com/other"}, recreate={"kinds": ["Secret"]})
    assert (new["action"], set(new["object"]["data"])) == ("recreated", {"mine", "theirs"})


@pytest.mark.parametrize(
    ("obj", "changes", "message"),
    [
        (
            make("v1", "PersistentVolumeClaim", "data", spec=claim_spec()),
            {"spec.accessModes": ["ReadWriteMany"]},
            "is never recreated",
        ),
        (stateful_set(), {"spec.selector.matchLabels.app": "other"}, "does not match"),
        (
            edited(
                stateful_set(), {"spec.persistentVolumeClaimRetentionPolicy.whenDeleted": "Delete"}
            ),
            {"spec.serviceName": "other"},
            "would delete its claims",
        ),
    ],
)
def test_nothing_is_deleted_when_that_would_do_harm(obj, changes, message, apply, reconcile, proxy):
    apply(obj)
    assert message in reconcile(edited(obj, changes), recreate={"kinds": [obj["kind"]]})["msg"]
    assert "DELETE" not in proxy.methods()
