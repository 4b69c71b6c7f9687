"""System passwords and declared users, on one member."""

from unittest.mock import patch

from ansible_collections.pxc.k8s.plugins.module_utils._core.task import Task
from ansible_collections.pxc.k8s.plugins.module_utils._sql.session import Session
from ansible_collections.pxc.k8s.plugins.modules import connection_info

from tests.support.accounts import (
    assert_rotated,
    logs_in,
    one_pass,
    set_passwords,
    settle,
    settle_killed_after_each_step,
)
from tests.support.cluster import ONE_MEMBER

SPEC = ONE_MEMBER
QUOTES = "a'b\"c`d\\e{{x}}"


def delete_secrets(cluster, *names):
    cluster.kubectl("delete", "secret", *names, "--ignore-not-found", "-n", cluster.namespace)


def grants(cluster, user):
    lines = cluster.sql(f"SHOW GRANTS FOR `{user}`")
    return {line.partition(" TO ")[0] for (line,) in lines} - {"GRANT USAGE ON *.*"}


def test_deleted_secrets_come_back_with_the_passwords_in_force(cluster):
    passwords = cluster.secret("demo-secrets")
    for names in (["demo-secrets"], ["demo-secrets", "internal-demo"]):
        delete_secrets(cluster, *names)
        settle(cluster)
        assert cluster.secret("demo-secrets") == cluster.secret("internal-demo") == passwords
    for name in ("demo-secrets", "internal-demo"):
        assert "ownerReferences" not in cluster.get("secret", name)["metadata"]


def test_xtrabackup_gets_the_grant_option_that_older_data_lacks(cluster):
    cluster.sql("REVOKE GRANT OPTION ON *.* FROM xtrabackup")
    unchecked = '{"status": {"extensions": {"grantOptionChecked": null}}}'
    patch = ("--subresource=status", "--type=merge", "--patch", unchecked)
    cluster.kubectl("patch", "pxc", "demo", *patch, "-n", cluster.namespace)
    settle(cluster)
    ((granted,),) = cluster.sql("SELECT Grant_priv FROM mysql.user WHERE User = 'xtrabackup'")
    assert granted == "Y"


def test_a_password_that_the_images_cannot_take_is_refused_and_the_others_change(cluster):
    passwords = cluster.secret("demo-secrets")
    set_passwords(cluster, {"proxyadmin": "*hunter2", "root": "hunter2"})
    output = cluster.deploy("-vvvv", "--diff", fails=True).output
    set_passwords(cluster, {"proxyadmin": passwords["proxyadmin"]})
    settle(cluster)
    assert "the password of proxyadmin may not start with *" in output
    assert "hunter2" not in output
    assert_rotated(cluster, passwords, {"root": "hunter2"})


def test_a_rotation_that_is_killed_after_each_step_is_finished(cluster):
    old, pods = cluster.secret("demo-secrets"), cluster.pod_uids()
    new = {user: f"{user}-{QUOTES}" for user in old} | {"xtrabackup": 'a"b`c&d|e'}
    set_passwords(cluster, new)
    steps = settle_killed_after_each_step(cluster)
    assert_rotated(cluster, old, new)
    assert {"set the new password of operator", "retired the old password of monitor"} < set(steps)
    # The member had xtrabackup's password in its environment. The proxy reads files.
    assert [name for name, uid in cluster.pod_uids().items() if pods[name] != uid] == ["demo-pxc-0"]


def test_declared_users_follow_the_spec(cluster):
    cluster.others.append(
        {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": "reader"},
            "stringData": {"password": QUOTES},
        }
    )
    app = {"name": "app", "dbs": ["my-test-database"], "grants": ["ALL"], "withGrantOption": True}
    reader = {"name": "o'reader", "grants": ["SELECT"], "passwordSecretRef": {"name": "reader"}}
    cluster.edit({"users": [app, reader]}).deploy()
    generated = cluster.secret("demo-custom-user-secret")["app"]
    cluster.sql("CREATE TABLE `my-test-database`.t (id INT KEY)", user="app", password=generated)
    assert logs_in(cluster, "o'reader", QUOTES)
    assert cluster.secret("demo-connection-app") == {
        "type": "mysql",
        "host": f"demo-haproxy.{cluster.namespace}",
        "read-host": f"demo-haproxy-replicas.{cluster.namespace}",
        "port": "3306",
        "username": "app",
        "password": generated,
        "database": "my-test-database",
        "ca.crt": cluster.secret("demo-ssl-internal")["ca.crt"],
    }
    asked = {"name": "demo", "namespace": cluster.namespace, "user": "o'reader"}
    login = connection_info.run(Task(asked))["login"]
    assert login["password"] == cluster.secret(login["secret"])["password"] == QUOTES

    mistaken = app | {"grants": ["SELCT"], "withGrantOption": False}
    assert "app was refused" in cluster.edit({"users": [mistaken]}).deploy(fails=True).output
    assert grants(cluster, "o'reader") == set()
    assert login["secret"] not in cluster.kubectl("get", "secrets", "-n", cluster.namespace)

    cluster.edit({"users": [mistaken | {"grants": ["SELECT"]}]}).deploy()
    assert grants(cluster, "app") == {"GRANT SELECT ON `my-test-database`.*"}
    assert cluster.sql("SHOW TABLES IN `my-test-database`", user="app", password=generated)


def test_a_settled_pass_over_many_users_asks_about_none_of_them(cluster):
    users = [{"name": f"u{n}", "dbs": [f"db_{n % 10}"], "grants": ["SELECT"]} for n in range(200)]
    cluster.edit({"users": users}).deploy()
    assert cluster.sql("SELECT COUNT(*) FROM mysql.db WHERE User LIKE 'u%'") == [(200,)]
    with patch.object(Session, "query", autospec=True, side_effect=Session.query) as query:
        assert one_pass(cluster).settled
    assert 0 < query.call_count < 20


def test_kept_data_without_passwords_is_reported_and_can_be_unlocked(cluster):
    old = cluster.secret("demo-secrets")
    cluster.sql("CREATE DATABASE survivor")
    cluster.run("teardown")
    delete_secrets(cluster, "demo-secrets", "internal-demo", "demo-mysql-init")
    assert "datadir-demo-pxc-0 hold data" in cluster.deploy(fails=True).output
    assert "internal-demo" not in cluster.kubectl("get", "secrets", "-n", cluster.namespace)

    new = {user: f"unlocked-{user}" for user in old} | {"root": QUOTES[::-1]}
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "demo-secrets"}}
    cluster.others.append(secret | {"stringData": new})
    cluster.deploy()
    assert_rotated(cluster, old, new)
    assert cluster.sql("SHOW DATABASES LIKE 'survivor'")
