"""Finding the first transaction after a start in MySQL's own binlogs."""

from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs import sql


def test_the_first_number_after_a_file_is_found_past_empty_ones(mysql, monkeypatch):
    with mysql.session() as session:
        # Without Galera, a server numbers its transactions under its own UUID.
        uuid = session.variable("server_uuid")
        monkeypatch.setattr(sql, "own_sources", lambda _server: [uuid])
        last = session.query("SHOW BINARY LOGS")[-1]["Log_name"]
        for _rotation in range(2):
            session.query("FLUSH LOCAL BINARY LOGS")
        assert sql.first_logged_after(session, [last]) == 0
        for number in (4000, 4001):
            session.query(f"SET gtid_next = '{uuid}:{number}'")
            session.query(f"CREATE DATABASE numbered_{number}")
        assert sql.first_logged_after(session, ["relay.000001", last]) == 4000
        assert sql.first_logged_after(session, ["purged.000001"]) == 0
