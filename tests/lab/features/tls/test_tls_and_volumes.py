"""Certificates and volumes change under one running cluster, with deploys killed on the way."""

import ssl

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import dig

from tests.support.load import Load
from tests.support.podless import storage

SPEC = {
    "enableVolumeExpansion": True,
    "pxc": storage("400Mi", storageClassName="sized"),
    "haproxy": {"size": 1},
    "unsafeFlags": {"proxySize": True, "tls": True},
}
MIB = 1024**2


def disk_sizes(cluster):
    df = ["-c", "pxc", "--", "df", "-B1", "--output=size", "/var/lib/mysql"]
    return [
        int(cluster.kubectl("exec", "-n", cluster.namespace, pod, *df).split()[-1])
        for pod in cluster.members()
    ]


def template_size(cluster):
    [template] = cluster.get("statefulset", "demo-pxc")["spec"]["volumeClaimTemplates"]
    return dig(template, "spec", "resources", "requests", "storage")


def encrypts(cluster):
    """For each member, whether it replicates over TLS."""
    options = cluster.on_members("SELECT @@wsrep_provider_options")
    return ["socket.ssl = YES" in rows[0][0] for rows in options.values()]


def test_volumes_grow_with_no_restart(lab, cluster):
    pods, before = cluster.pod_uids(), disk_sizes(cluster)
    with Load(lab, cluster) as load:
        cluster.edit({"pxc": storage("600Mi")})
        assert cluster.deploy_killed(at_line="asked for 600Mi")
        cluster.deploy_killed(at_line="deleted StatefulSet")
        cluster.deploy()
    assert not load.lost()
    assert cluster.pod_uids() == pods
    assert template_size(cluster) == "600Mi"
    assert all(new - old > 150 * MIB for old, new in zip(before, disk_sizes(cluster), strict=True))
    print(f"longest write gap: {load.longest_gap():.1f} s")


def test_the_authority_is_replaced_while_the_cluster_serves(lab, cluster):
    old = cluster.secret("demo-ssl-internal")["ca.crt"]
    with Load(lab, cluster) as load:
        cluster.edit({"extensions": {"caRotation": "first"}})
        assert cluster.deploy_killed(at_line="trust the new authority")
        assert cluster.deploy_killed(at_line="updated Secret .* use a certificate")
        cluster.deploy()
    assert not load.lost()
    new = cluster.secret("demo-ca-cert")["tls.crt"]
    assert old != new == cluster.secret("demo-ssl-internal")["ca.crt"]
    served = ssl.PEM_cert_to_DER_cert(cluster.secret("demo-ssl-internal")["tls.crt"])
    for pod in cluster.members():
        with cluster.session(pod) as session:
            assert session._connection._sock.getpeercert(binary_form=True) == served
    assert encrypts(cluster) == [True] * 3
    print(f"longest write gap: {load.longest_gap():.1f} s")


@pytest.mark.slow
def test_tls_is_switched_off_and_on_again_with_rows_and_keys_kept(cluster):
    cluster.sql("CREATE DATABASE switch", "CREATE TABLE switch.t (n INT PRIMARY KEY)")
    keys = cluster.secret("demo-ssl-internal")
    for count, enabled in enumerate((False, True), 1):
        cluster.sql(f"INSERT INTO switch.t VALUES ({count})")
        cluster.edit({"tls": {"enabled": enabled}})
        assert cluster.deploy_killed(at_line="updated StatefulSet demo-pxc")
        cluster.deploy()
        assert encrypts(cluster) == [enabled] * 3
        assert cluster.condition("tls")["status"] == ("enabled" if enabled else "disabled")
        assert (
            list(cluster.on_members("SELECT COUNT(*) FROM switch.t").values()) == [[(count,)]] * 3
        )
    assert cluster.secret("demo-ssl-internal") == keys


@pytest.mark.slow
def test_a_volume_that_fills_up_grows_by_itself(cluster):
    pods = cluster.pod_uids()
    cluster.edit({"extensions": {"volumeGrowth": {"step": "400Mi", "max": "2Gi"}}})
    fill = "free=$(df -B1 --output=avail . | tail -1); fallocate -l $((free * 9 / 10)) filler"
    in_member = ["exec", "-n", cluster.namespace, "demo-pxc-1", "-c", "pxc", "--", "sh", "-c"]
    cluster.kubectl(*in_member, f"cd /var/lib/mysql; {fill}")
    cluster.deploy()
    assert template_size(cluster) in ("800Mi", "1000Mi")
    assert min(disk_sizes(cluster)) > 700 * MIB
    assert cluster.pod_uids() == pods
