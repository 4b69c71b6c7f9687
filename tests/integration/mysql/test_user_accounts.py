import uuid

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.decisions import (
    declared_users as procedure,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.decisions.declared_users import (
    Entry,
    Wish,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.user_sql import (
    UserAccounts,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.security import User
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError
from ansible_collections.pxc.k8s.plugins.module_utils._sql.quoting import account, literal


class Declared:
    """One user, taken through the steps that a pass takes."""

    def __init__(self, mysql, name=""):
        self.mysql, self.name, self.entry = mysql, name or uuid.uuid4().hex, Entry()

    def declare(self, password="secret", **fields):
        wish = procedure.wish_of(User(name=self.name, **fields), password, "uid")
        self._apply(wish, password)

    def leave(self):
        self._apply(Wish(), "")

    def _apply(self, wish, password):
        with self.mysql.session() as session:
            accounts = UserAccounts(session)
            hosts = accounts.hosts[self.name]
            self.entry = procedure.begun(self.entry, wish, hosts)
            work = procedure.work_for(self.entry, wish, hosts)
            accounts.apply(self.name, password, wish.databases, work)
            self.entry = procedure.finished(self.entry, wish)

    def grants(self, host="%"):
        lines = (line for (line,) in self.mysql.sql(f"SHOW GRANTS FOR {account(self.name, host)}"))
        short = {
            line.removeprefix("GRANT ").partition(" TO ")[0] + " +" * line.endswith("GRANT OPTION")
            for line in lines
        }
        return short - {"USAGE ON *.*"}

    def hosts(self):
        rows = self.mysql.sql(f"SELECT Host FROM mysql.user WHERE User = {literal(self.name)}")
        return {host for (host,) in rows}

    def databases(self):
        return {
            row[0] for row in self.mysql.sql("SHOW DATABASES", user=self.name, password="secret")
        }


@pytest.fixture
def user(mysql):
    return Declared(mysql)


def test_awkward_names_and_passwords_work(mysql):
    user = Declared(mysql, "o'b`r\\ien%s")
    user.declare("'; DROP USER root; -- \\", dbs=["my-test-database", "a`b'c"], grants=["select"])
    assert mysql.accepts(user.name, "'; DROP USER root; -- \\")
    user.declare(dbs=["my-test-database", "a`b'c"], grants=["select"])
    assert user.databases() >= {"my-test-database", "a`b'c"}


@pytest.mark.parametrize("partial_revokes", ["OFF", "ON"])
def test_an_underscore_is_no_wildcard(mysql, user, partial_revokes):
    mysql.sql("CREATE DATABASE IF NOT EXISTS axb", f"SET GLOBAL partial_revokes={partial_revokes}")
    user.declare(dbs=["a_b"], grants=["SELECT"])
    seen = user.databases() & {"a_b", "axb"}
    user.leave()
    mysql.sql("SET GLOBAL partial_revokes = OFF")
    assert seen == {"a_b"}
    assert user.grants() == set()


@pytest.mark.parametrize(
    ("before", "after", "left"),
    [
        ({"grants": ["SELECT, INSERT"]}, {"grants": ["SELECT"]}, {"SELECT ON *.*"}),
        ({"grants": ["ALL PRIVILEGES"]}, {"grants": ["PROCESS"]}, {"PROCESS ON *.*"}),
        ({"grants": ["BACKUP_ADMIN", "RELOAD"]}, {"grants": ["RELOAD"]}, {"RELOAD ON *.*"}),
        ({"grants": ["SELECT"]}, {"grants": ["SELECT"], "dbs": ["a"]}, {"SELECT ON `a`.*"}),
        (
            {"grants": ["SELECT"], "dbs": ["a", "b"]},
            {"grants": ["ALL"], "dbs": ["b"], "with_grant_option": True},
            {"ALL PRIVILEGES ON `b`.* +"},
        ),
        (
            {"grants": ["ALL"], "dbs": ["a"], "with_grant_option": True},
            {"grants": ["SHOW VIEW"], "dbs": ["a"]},
            {"SHOW VIEW ON `a`.*"},
        ),
    ],
)
def test_grants_follow_the_spec(user, before, after, left):
    user.declare(**before)
    user.declare(**after)
    assert user.grants() == left


def test_a_user_who_leaves_loses_only_what_we_gave(mysql, user):
    user.declare(dbs=["kept"], grants=["SELECT", "INSERT"])
    mysql.sql(f"GRANT DELETE ON kept.* TO `{user.name}`")
    user.leave()
    assert user.grants() == {"DELETE ON `kept`.*"}
    assert "kept" in user.databases()


def test_a_host_that_leaves_is_dropped_only_if_we_created_it(mysql, user):
    mysql.sql(f"CREATE USER {account(user.name, '10.%')}")
    user.declare(hosts=["10.%", "LocalHost", "%"], grants=["PROCESS"])
    user.declare(hosts=["%"], grants=["PROCESS"])
    assert user.hosts() == {"10.%", "%"}
    assert user.grants("10.%") == set()


def test_grants_made_before_adoption_are_neither_hidden_nor_left_behind(mysql, user):
    mysql.sql(f"CREATE USER `{user.name}`", f"GRANT SELECT, DROP ON old_db.* TO `{user.name}`")
    user.declare(dbs=["`old_db`"], grants=["SELECT"])
    assert user.grants() == {"SELECT, DROP ON `old_db`.*"}
    user.leave()
    assert user.grants() == {"DROP ON `old_db`.*"}


@pytest.mark.parametrize("wrong", ["SELCT", "SELECT ALL", "PROCESS", "BACKUP_ADMIN", "PROXY"])
def test_a_refused_grant_takes_nothing_away_and_can_be_corrected(user, wrong):
    user.declare(dbs=["a"], grants=["SELECT"])
    with pytest.raises(SqlError) as failure:
        user.declare(dbs=["a"], grants=[wrong])
    assert failure.value.is_refusal
    assert user.grants() == {"SELECT ON `a`.*"}
    user.declare(dbs=["a"], grants=["INSERT"])
    assert user.grants() == {"INSERT ON `a`.*"}


def test_an_unknown_global_grant_can_be_corrected(user):
    with pytest.raises(SqlError):
        user.declare(grants=["SELCT"])
    user.declare(grants=["SELECT"])
    assert user.grants() == {"SELECT ON *.*"}


def test_what_a_restore_brings_back_is_put_right(mysql, user):
    user.declare("old", dbs=["a"], grants=["SELECT", "DROP"])
    user.declare(dbs=["a"], grants=["SELECT"])
    mysql.sql(
        f"GRANT DROP ON a.* TO `{user.name}`", f"ALTER USER `{user.name}` IDENTIFIED BY 'old'"
    )
    user.entry = procedure.forgotten(user.entry)
    user.declare(dbs=["a"], grants=["SELECT"])
    assert user.grants() == {"SELECT ON `a`.*"}
    assert mysql.accepts(user.name, "secret")
