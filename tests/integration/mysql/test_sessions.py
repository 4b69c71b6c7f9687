import signal
import traceback

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.replication.sql import channels_for
from ansible_collections.pxc.k8s.plugins.module_utils._sql import connection
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError
from ansible_collections.pxc.k8s.plugins.module_utils._sql.quoting import identifier, literal
from hypothesis import given
from hypothesis import strategies as st

from lab.shell import wait_until

AWKWARD = st.text(st.sampled_from("'\"`\\%_;-#/* \n\r\x1a?aé"), min_size=1, max_size=20)


def test_a_session_is_encrypted_and_knows_its_engine(mysql, version):
    with mysql.session() as session:
        assert session.query("SHOW STATUS LIKE 'Ssl_cipher'")[0]["Value"]
        assert session.version.startswith(version)
        assert channels_for(session.dialect) is not None


def test_text_stays_text_whatever_the_servers_sql_mode(mysql):
    mysql.sql("SET GLOBAL sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'")
    with mysql.session() as session:
        session.query("SET GLOBAL sql_mode = DEFAULT")

        @given(st.text() | AWKWARD, AWKWARD)
        def round_trips(text, name):
            column = f"<{name}>"
            assert session.query(f"SELECT {literal(text)} AS {identifier(column)}") == [
                {column: text}
            ]

        round_trips()


def test_an_error_that_quotes_the_statement_loses_the_password(mysql):
    statement = "ALTER USER nobody WRONGLY IDENTIFIED BY " + literal("hunter2'" * 20)
    with pytest.raises(SqlError) as failure:
        mysql.sql(statement)
    assert "SQL syntax" in str(failure.value)
    assert failure.value.is_refusal
    assert "hunter2" not in "".join(traceback.format_exception(failure.value))


def test_a_frozen_server_times_out(mysql, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(connection, "STATEMENT_SECONDS", 2)
        with mysql.session() as session:
            patch.setattr(connection, "GREETING_SECONDS", 0.2)
            mysql.process.send_signal(signal.SIGSTOP)
            try:
                with pytest.raises(SqlError, match="did not answer") as at_login:
                    mysql.session()
                with pytest.raises(SqlError, match="timed out") as in_a_statement:
                    session.query("SELECT 1")
            finally:
                mysql.process.send_signal(signal.SIGCONT)
    assert not at_login.value.is_refusal
    assert not in_a_statement.value.is_refusal


def test_only_applications_count_as_clients(mysql):
    mysql.sql("CREATE USER IF NOT EXISTS counted", "CREATE USER `mysql.pxc.sst.user`")
    with mysql.session() as session, mysql.session("counted"), mysql.session("mysql.pxc.sst.user"):
        wait_until(lambda: session.client_sessions() == 1, "one client to be left", timeout=20)
