import string

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.system_passwords import (
    SYSTEM_USERS,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.parts import secret_env
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.decisions.passwords import (
    generate_password,
    held_keys,
    objection,
)
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("user", "password", "proxysql", "reason"),
    [
        ("root", "a'b\"c`d\\e", True, None),
        ("monitor", "a'b\"c`d\\e", False, None),
        ("monitor", "a`b", True, None),
        ("monitor", "a'b", True, "none of"),
        ("operator", "a/b", True, "none of"),
        ("xtrabackup", "a'b", False, "none of"),
        ("proxyadmin", "*abc", False, "start with *"),
        ("proxyadmin", "a*bc", True, None),
        ("proxyadmin", "a:b", True, "none of"),
        ("root", "from-echo\n", False, "newline"),
        ("root", "two words", False, "no space"),
        ("root", "pässword", False, "ASCII"),
    ],
)
def test_what_the_images_cannot_take_is_refused(user, password, proxysql, reason):
    found = objection(user, password, proxysql=proxysql)
    assert reason in found if reason else found is None


@given(
    st.sampled_from(SYSTEM_USERS),
    st.text(max_size=32) | st.just(string.punctuation) | st.just("*"),
    st.integers(8, 20),
    st.integers(20, 32),
)
def test_generated_passwords_always_work(user, symbols, shortest, longest):
    password = generate_password(user, symbols, shortest, longest)
    assert objection(user, password, proxysql=True) is None
    assert shortest <= len(password) <= longest
    assert set(password) <= set(string.ascii_letters + string.digits + symbols)
    for wanted in (string.ascii_lowercase, string.ascii_uppercase, string.digits):
        assert set(password) & set(wanted)
    assert "*" in password or symbols != "*"


def test_a_member_holds_only_what_it_uses_after_it_has_started():
    containers = [
        {"name": "pxc", "env": secret_env("internal", A="root", B="monitor", C="xtrabackup")},
        {"name": "exporter", "env": [*secret_env("internal", A="operator"), {"name": "B"}]},
        {"name": "sidecar", "env": secret_env("another", A="replication")},
        {"name": "bare"},
    ]
    assert held_keys({"spec": {"containers": containers}}, ["internal"]) == {
        "xtrabackup",
        "operator",
    }
