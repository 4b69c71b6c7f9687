from datetime import timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from ansible_collections.pxc.k8s.plugins.module_utils._spec.node import updated
from ansible_collections.pxc.k8s.plugins.module_utils._spec.shapes import to_json
from ansible_collections.pxc.k8s.plugins.module_utils._spec.versions import Feature

from tests.support.resources import CLAIM, cluster_resource, cluster_with

PERCONA = {"extensions.timings": "percona"}


def test_names_follow_the_cluster_unless_given():
    spec = cluster_with({"sslSecretName": "mine", "secretsName": "", "vaultSecretName": None}).spec
    assert (spec.secrets_name, spec.vault_secret_name) == ("db-secrets", "db-vault")
    assert (spec.ssl_secret_name, spec.ssl_internal_secret_name) == ("mine", "db-ssl-internal")
    assert spec.haproxy.env_vars_secret == "db-env-vars-haproxy"
    assert not spec.is_given("vault_secret_name")


@pytest.mark.parametrize(
    ("fields", "init", "server"),
    [
        ({}, "percona/percona-xtradb-cluster-operator:1.19.0", "8.4.7-7.1"),
        ({"crVersion": "1.14.1"}, "percona/percona-xtradb-cluster-operator:1.14.1", "8.0.35-27.1"),
        ({"crVersion": "1.18", "initImage": "old:5000/x"}, "old:5000/x", "8.0.42-33.1"),
        ({"initImage": "old", "initContainer.image": "new"}, "new", "8.4.7-7.1"),
    ],
)
def test_images(fields, init, server):
    spec = cluster_with(fields).spec
    assert spec.init_container.image == init
    assert spec.pxc.image == f"percona/percona-xtradb-cluster:{server}"


def test_features_start_at_their_version():
    assert cluster_with({"crVersion": "1.16.0"}).has(Feature.STANDARD_LABELS)
    assert not cluster_with({"crVersion": "1.15.9"}).has(Feature.STANDARD_LABELS)


@pytest.mark.parametrize(("given", "run"), [(0, 3), (2, 3), (3, 3), (4, 5), (9, 5)])
def test_oldest_version_corrects_sizes(given, run):
    spec = cluster_with({"crVersion": "1.14.0", "pxc.size": given, "haproxy.size": 1}).spec
    assert (spec.pxc.size, spec.haproxy.size) == (run, 2)


def test_pause_leaves_sizes_alone():
    assert cluster_with({"pause": True}).spec.pxc.size == 3


@pytest.mark.parametrize(
    ("version", "tls", "encrypted"),
    [
        ("1.14.0", {}, False),
        ("1.14.0", {"issuerConf": {"name": "ca"}}, True),
        ("1.15.0", {}, True),
        ("1.19.0", {}, False),
        ("1.19.0", {"enabled": True}, True),
    ],
)
def test_allow_unsafe_configurations(version, tls, encrypted):
    fields = {"crVersion": version, "allowUnsafeConfigurations": True, "pxc.size": 1, "tls": tls}
    spec = cluster_with(fields).spec
    assert (spec.tls.enabled, spec.pxc.size) == (encrypted, 1)


def test_timings_come_from_the_spec_then_from_status():
    adopted = {"status": {"extensions": {"timings": "percona"}}}
    recorded = parse_cluster(cluster_resource() | adopted).spec
    chosen = parse_cluster(cluster_resource({"extensions.timings": "fast"}) | adopted).spec
    assert recorded == cluster_with(PERCONA).spec != chosen == cluster_with().spec
    assert (recorded.extensions.founding_guard, chosen.extensions.founding_guard) == (False, True)


@pytest.mark.parametrize("component", ["pxc", "haproxy"])
def test_fast_timings_look_sooner_and_never_restart_sooner(component):
    fast, slow = (getattr(cluster_with(fields).spec, component) for fields in ({}, PERCONA))
    assert fast.liveness_probes == slow.liveness_probes
    assert fast.readiness_probes["timeoutSeconds"] >= slow.readiness_probes["timeoutSeconds"]
    assert fast.readiness_probes["periodSeconds"] == {"pxc": 2, "haproxy": 4}[component]
    assert "initialDelaySeconds" not in fast.readiness_probes


def test_given_timings_win():
    spec = cluster_with(
        {
            "pxc.readinessProbes": {"periodSeconds": 7, "timeoutSeconds": 0},
            "pxc.livenessProbes.initialDelaySeconds": 5,
            "pxc.livenessDelaySec": 9,
            "haproxy.healthCheck.interval": 4000,
        }
    ).spec
    assert spec.pxc.readiness_probes["periodSeconds"] == 7
    assert spec.pxc.readiness_probes["timeoutSeconds"] == 15
    assert spec.pxc.liveness_probes["initialDelaySeconds"] == 9
    assert spec.haproxy.health_check.interval == 4000


def test_deprecated_service_fields_fill_in_for_new_ones():
    proxy = cluster_with(
        {
            "haproxy.serviceType": "LoadBalancer",
            "haproxy.replicasServiceType": "LoadBalancer",
            "haproxy.exposeReplicas.type": "NodePort",
        }
    ).spec.haproxy
    assert (proxy.expose_primary.type, proxy.expose_replicas.type) == ("LoadBalancer", "NodePort")
    assert cluster_with().spec.haproxy.expose_replicas.enabled


def test_keep_becomes_retention():
    schedule = {"name": "daily", "schedule": "@daily", "storageName": "disk", "keep": 4}
    storage = {"type": "filesystem", "volume": CLAIM}
    backup = cluster_with(
        {"backup.schedule": [schedule], "backup.storages.disk": storage}
    ).spec.backup
    retention = to_json(backup.schedule[0].retention)
    assert retention == {"type": "count", "count": 4, "deleteFromStorage": True}
    assert backup.storages["disk"].volume.persistent_volume_claim["accessModes"] == [
        "ReadWriteOnce"
    ]


def test_openshift_picks_the_volume_group():
    assert cluster_with().spec.pxc.pod_security_context["fsGroup"] == 1001
    assert "fsGroup" not in cluster_with({"platform": "openshift"}).spec.pxc.pod_security_context
    assert cluster_with({"pxc.podSecurityContext": {}}).spec.pxc.pod_security_context == {}


def test_durations():
    tls = cluster_with({"tls.certValidityDuration": "1h30m"}).spec.tls
    assert tls.cert_validity_duration == timedelta(minutes=90)
    assert to_json(tls)["caValidityDuration"] == "26280h0m0s"


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{{containerMemoryLimit * 3 / 4}}", "750000000"),
        ("{{ containerMemoryLimit / 3 * 2 }}", "666666666"),
        ("{{ containerMemoryLimit * 0.75 }}", "750000000.000000"),
        ("{{ (1 - 8) / 2 }} {{ (1 - 8) % 2 }}", "-3 -1"),
        ("{{ lookup('env', 'HOME') }}", "{{ lookup('env', 'HOME') }}"),
    ],
)
def test_configuration_works_out_memory_and_nothing_else(template, text):
    fields = {"pxc.configuration": template, "pxc.resources.limits.memory": "1G"}
    assert cluster_with(fields).spec.pxc.configuration == text


def test_parsing_shares_nothing_with_the_resource():
    resource = cluster_resource()
    parse_cluster(resource).spec.pxc.volume_spec.persistent_volume_claim["resources"].clear()
    assert resource == cluster_resource()


def test_nodes_change_only_by_copy():
    cluster = cluster_with()
    with pytest.raises(AttributeError):
        cluster.spec.pxc.size = 5
    with pytest.raises(TypeError, match="no field sise"):
        updated(cluster.spec.pxc, sise=5)
    assert (updated(cluster.spec.pxc, size=5).size, cluster.spec.pxc.size) == (5, 3)
