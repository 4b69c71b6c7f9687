import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.mysql_config import (
    auto_tuned,
    has_option,
)
from hypothesis import given
from hypothesis import strategies as st

from tests.support.rendering import objects_with
from tests.support.resources import cluster_with

MIB = 2**20


def files(fields):
    objects = objects_with({"extensions.timings": "percona"} | fields).values()
    return {obj["metadata"]["name"]: obj["data"] for obj in objects if obj["kind"] == "ConfigMap"}


def test_a_plain_cluster_with_perconas_timings_has_none():
    assert files({}) == {}


def test_each_text_gets_its_file():
    parts = ("pxc", "haproxy", "logcollector")
    fields = {f"{part}.configuration": f"# {part}" for part in parts}
    fields |= {f"{part}.hookScript": f"echo {part}" for part in parts}
    assert files(fields | {"proxysql.configuration": "# of a proxy that is off"}) == {
        "db-pxc": {"init.cnf": "# pxc"},
        "db-haproxy": {"haproxy-global.cfg": "# haproxy"},
        "db-logcollector": {"fluentbit_custom.conf": "# logcollector"},
    } | {f"db-{part}-hookscript": {"hook.sh": f"echo {part}"} for part in parts}


@pytest.mark.parametrize(
    ("memory", "configuration", "lines"),
    [
        ("1G", "", ["innodb_buffer_pool_size = 536870912", "max_connections = 79"]),
        (
            "4Gi",
            "",
            [
                "innodb_buffer_pool_chunk_size = 403701760",
                "innodb_buffer_pool_size = 3229614080",
                "max_connections = 341",
            ],
        ),
        ("1G", "[mysqld]\ninnodb_buffer_pool_size=1M", ["max_connections = 79"]),
        ("1G", "[mysqld]\nmax_connections=9", ["innodb_buffer_pool_size = 536870912"]),
    ],
)
def test_auto_tuning_leaves_what_the_user_set(memory, configuration, lines):
    tuned = files({"pxc.resources.limits.memory": memory, "pxc.configuration": configuration})
    assert tuned["auto-db-pxc"] == {"auto-config.cnf": "\n".join(["[mysqld]", *lines])}


@given(st.integers(256 * MIB, 2**42))
def test_the_buffer_pool_is_whole_chunks_within_the_limit(memory):
    lines = auto_tuned(cluster_with(), memory).splitlines()[1:]
    settings = {name: int(value) for name, value in (line.split(" = ") for line in lines)}
    pool = settings["innodb_buffer_pool_size"]
    assert pool % settings.get("innodb_buffer_pool_chunk_size", 128 * MIB) == 0
    assert memory * 0.49 < pool < memory


# As read by go-ini, the parser of Percona's operator.
@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("[mysqld]\nk=1", True),
        ("[mysqld] # x\n  k : 1", True),
        ("[mysqld]\nk # c", True),
        ("[mysqld]\na=1\n[sst]\n[mysqld]\nk=1", True),
        ("[mysqld]\n#k=1\n;k=2", False),
        ("[mysqld]\na=1\n[sst]\nk=1", False),
        ("[MYSQLD]\nk=1", False),
        ("[mysqld]\nK=1", False),
        ("k=1\n[mysqld]", False),
    ],
)
def test_options_count_only_in_mysqld(text, found):
    assert has_option(cluster_with({"pxc.configuration": text}), "k") is found
