from itertools import islice

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.decisions import (
    declared_users as procedure,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.decisions.declared_users import (
    Entry,
    Wish,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.problems import SpecError
from ansible_collections.pxc.k8s.plugins.module_utils._spec.security import User
from hypothesis import given
from hypothesis import strategies as st

from tests.support.resources import cluster_with


def problems(**user):
    try:
        cluster_with({"users": [{"name": "app"} | user]})
    except SpecError as error:
        return [problem.path.removeprefix("spec.users[0].") for problem in error.problems]
    return []


@pytest.mark.parametrize(
    ("user", "fields"),
    [
        ({"dbs": ["my-test-database"], "grants": ["select, Show  View", "BACKUP_ADMIN"]}, []),
        ({"name": "o'brien", "passwordSecretRef": {"name": "his"}}, []),
        ({"name": "o'brien"}, ["passwordSecretRef"]),
        ({"name": "monitor"}, ["name"]),
        ({"name": "mysql.sys"}, ["name"]),
        ({"name": "x" * 33}, ["name"]),
        ({"passwordSecretRef": {"key": "k"}}, ["passwordSecretRef.name"]),
        ({"withGrantOption": True}, ["withGrantOption"]),
        ({"hosts": ["%", ""], "dbs": ["a\0b"]}, ["hosts[1]", "dbs[0]"]),
        ({"grants": ["SELECT", "ALL ON *.* TO x; --"]}, ["grants[1]"]),
        ({"grants": ["PROXY ON root TO app"]}, ["grants[0]"]),
        ({"grants": ["SELECT,"]}, ["grants[0]"]),
    ],
)
def test_a_bad_user_is_refused_by_field(user, fields):
    assert problems(**user) == fields


def some(*choices, min_size=0):
    return st.lists(st.sampled_from(choices), min_size=min_size, unique=True)


WISHES = st.just(Wish()) | st.builds(
    procedure.wish_of,
    st.builds(
        lambda hosts, dbs, grants: User(name="app", hosts=hosts, dbs=dbs, grants=grants),
        some("%", "localhost", min_size=1),
        some("a", "b"),
        some("SELECT", "INSERT"),
    ),
    st.sampled_from(["one", "two"]),
    st.just("uid"),
)


@given(st.lists(st.tuples(WISHES, st.integers(0, 6)), max_size=6), WISHES)
def test_after_any_killed_runs_the_server_has_exactly_the_last_wish(killed_runs, last):
    passwords, grants, entry = {}, set(), Entry()

    def statements(work, wish):
        yield passwords.update(dict.fromkeys(work.create_hosts, wish.password_digest))
        yield passwords.update(dict.fromkeys(work.set_password_hosts, wish.password_digest))
        yield grants.update(work.grant)
        yield grants.difference_update(work.revoke)
        yield [passwords.pop(host) for host in work.drop_hosts]

    for wish, steps in [*killed_runs, (last, 6)]:
        if entry.fulfilled != wish.digest:
            hosts = set(passwords)
            entry = procedure.begun(entry, wish, hosts)
            done = list(islice(statements(procedure.work_for(entry, wish, hosts), wish), steps))
            if len(done) < steps:
                entry = procedure.finished(entry, wish)
            entry = procedure.load_record(procedure.dump_record({"app": entry}))["app"]
    assert grants == last.grants
    assert not last.hosts or passwords == dict.fromkeys(last.hosts, last.password_digest)


def test_the_record_holds_no_password_and_does_not_fit_a_recreated_cluster():
    user = User(name="app", grants=["SELECT"])
    entry = procedure.finished(Entry(), procedure.wish_of(user, "hunter2", "uid"))
    assert "hunter2" not in procedure.dump_record({"app": entry})
    assert entry.fulfilled == procedure.wish_of(user, "hunter2", "uid").digest
    assert entry.fulfilled != procedure.wish_of(user, "hunter2", "another uid").digest
