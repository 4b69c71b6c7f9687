import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts import system_sql
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError

from lab.shell import wait_until

AWKWARD = "n'e\"w`\\;--%s#"


@pytest.fixture
def monitor(mysql):
    mysql.sql("CREATE USER monitor IDENTIFIED BY 'old'")
    yield
    mysql.sql("DROP USER monitor")


def valid(mysql):
    return [password for password in ("old", AWKWARD) if mysql.accepts("monitor", password)]


def test_both_passwords_work_until_the_old_one_is_dropped(mysql, monitor):
    with mysql.session() as session:
        system_sql.add_password(session, "monitor", "old", AWKWARD)
        assert valid(mysql) == ["old", AWKWARD]
        for _run_again_after_a_kill in range(2):
            system_sql.drop_old_password(session, "monitor", AWKWARD)
            assert valid(mysql) == [AWKWARD]


def test_a_password_that_a_policy_refuses_changes_nothing(mysql, monitor):
    mysql.sql("ALTER USER monitor IDENTIFIED BY 'used' PASSWORD HISTORY 5")
    mysql.sql("ALTER USER monitor IDENTIFIED BY 'old'")
    with mysql.session() as session, pytest.raises(SqlError, match="history") as failure:
        system_sql.add_password(session, "monitor", "old", "used")
    assert failure.value.is_refusal
    assert valid(mysql) == ["old"]


def test_an_account_from_before_cr_version_1_15_gets_to_replay_grants(mysql, monitor):
    mysql.sql("CREATE USER xtrabackup IDENTIFIED BY 'old'", "GRANT ALL ON *.* TO xtrabackup")
    replayed = "GRANT SELECT, BACKUP_ADMIN ON *.* TO monitor"
    with mysql.session("xtrabackup", "old") as replay, pytest.raises(SqlError, match="denied"):
        replay.query(replayed)
    with mysql.session() as session:
        assert system_sql.lacks_grant_option(session, "xtrabackup")
        system_sql.give_grant_option(session, "xtrabackup")
        assert not system_sql.lacks_grant_option(session, "xtrabackup")
        with mysql.session("xtrabackup", "old") as replay:
            replay.query(replayed)
        session.query("DROP USER xtrabackup")
        assert not system_sql.lacks_grant_option(session, "xtrabackup")


def test_the_init_file_sets_present_passwords_on_old_data(mysql, monitor):
    script = system_sql.init_file({"xtrabackup": "no-such-account", "monitor": AWKWARD})
    init_file = mysql.data / "init.sql"
    # Plain MySQL has no Galera to switch off.
    init_file.write_text(script.replace("SET SESSION wsrep_on=OFF;\n", ""))
    mysql.sql("FLUSH ENGINE LOGS")
    ((before,),) = mysql.sql("SELECT @@gtid_executed")
    mysql.kill()
    mysql.start(f"--init-file={init_file}", "--sql-mode=NO_BACKSLASH_ESCAPES")
    wait_until(lambda: valid(mysql) == [AWKWARD], "the init file to run", timeout=20)
    assert mysql.sql("SET GLOBAL sql_mode = DEFAULT", "SELECT @@gtid_executed") == [(before,)]
