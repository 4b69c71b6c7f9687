import base64
import json

from ansible_collections.pxc.k8s.plugins.module_utils._kube.api_error import refusal
from ansible_collections.pxc.k8s.plugins.module_utils._kube.desired import object_hash
from hypothesis import given
from hypothesis import strategies as st

from tests.support.kube_objects import config_map, edited, secret


def test_a_hash_follows_content_and_nothing_else():
    noise = {"metadata.namespace": "n", "metadata.uid": "u", "status.phase": "x"}
    assert object_hash(config_map(a="1", b="2")) == object_hash(
        edited(config_map(b="2", a="1", c=None), noise)
    )
    assert object_hash(config_map(a="1")) != object_hash(config_map(a="2"))


def test_a_secrets_values_count_only_with_a_salt():
    one, other = secret(root="1"), secret(root="2")
    assert object_hash(one) == object_hash(other) != object_hash(secret(monitor="1"))
    assert len({object_hash(one, "s"), object_hash(other, "s"), object_hash(one, "t")}) == 3


@given(st.text('xyz"\\.*$ é', min_size=6).filter(lambda text: len(text.strip()) > 5))
def test_a_refusal_keeps_its_cause_and_loses_the_value(value):
    encoded = base64.b64encode(value.encode()).decode()
    answer = json.dumps({"message": f"too weak: <{value.strip()}> <{encoded}>"}).encode()
    error = refusal("create Secret s", 400, answer, {"data": {"root": encoded}})
    assert str(error) == "Cannot create Secret s: too weak: <(hidden)> <(hidden)>"


def test_a_dumped_structure_is_left_out():
    cause = {"field": "spec.template", "message": 'Invalid value: {"env":"x"}: field is immutable'}
    error = refusal("update Job j", 422, json.dumps({"details": {"causes": [cause]}}).encode())
    assert str(error).endswith("spec.template: Invalid value: (not shown): field is immutable")
