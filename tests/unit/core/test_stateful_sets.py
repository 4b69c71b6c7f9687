"""Above all what the conformance comparison ignores, and where Percona's objects are faulty."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._features.members.manifests import (
    stateful_set as pxc,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.node import updated

from tests.support.kube_objects import secret
from tests.support.rendering import PROXYSQL, objects_with, rendering
from tests.support.resources import CLAIM, cluster_resource, cluster_with

PMM = {"pmm": {"enabled": True, "serverHost": "pmm"}}
PERCONA = {"extensions.timings": "percona"}


def stateful_set(component, fields=None, *given):
    fields = (PROXYSQL if component == "proxysql" else {}) | (fields or {})
    return objects_with(fields, *given)[f"StatefulSet db-{component}"]["spec"]


def pod(component, fields=None, *given):
    return stateful_set(component, fields, *given)["template"]["spec"]


def named(entries):
    return {entry["name"]: entry for entry in entries}


def variables(pod_spec, container):
    entries = named(pod_spec["containers"])[container]["env"]
    return {entry["name"]: entry.get("value", entry.get("valueFrom")) for entry in entries}


def hashes(component, fields=None, *given):
    return stateful_set(component, fields, *given)["template"]["metadata"]["annotations"]


@pytest.mark.parametrize(
    ("component", "images"),
    [
        (
            "pxc",
            {"founding-guard": "main", "pxc": "main", "logs": "logs", "logrotate": "logs"},
        ),
        ("haproxy", {"haproxy-init": "init", "haproxy": "main", "pxc-monit": "main"}),
        (
            "proxysql",
            {
                "proxysql-init": "init",
                "proxysql": "main",
                "pxc-monit": "main",
                "proxysql-monit": "main",
            },
        ),
    ],
)
def test_images_and_pull_secrets(component, images):
    fields = PMM | {
        f"{component}.image": "registry.test:5000/main",
        f"{component}.imagePullSecrets": [{"name": "login"}],
        "initContainer.image": "registry.test:5000/init",
        "logcollector": {"enabled": True, "image": "registry.test:5000/logs"},
        "pmm.image": "registry.test:5000/pmm",
    }
    spec = pod(component, fields, secret("db-secrets", pmmservertoken="t"))
    found = {entry["name"]: entry["image"] for entry in spec["initContainers"] + spec["containers"]}
    expected = images | {"pxc-init": "init", "pmm-client": "pmm"}
    assert found == {name: f"registry.test:5000/{image}" for name, image in expected.items()}
    assert spec["imagePullSecrets"] == [{"name": "login"}]


@pytest.mark.parametrize("component", ["pxc", "proxysql"])
def test_claims_keep_their_class_and_source(component):
    claim = CLAIM["persistentVolumeClaim"] | {
        "storageClassName": "ssd",
        "dataSource": {"kind": "PersistentVolumeClaim", "name": "seed"},
    }
    spec = stateful_set(component, {f"{component}.volumeSpec.persistentVolumeClaim": claim})
    [template] = spec["volumeClaimTemplates"]
    assert template["spec"] == claim | {"accessModes": ["ReadWriteOnce"]}


@pytest.mark.parametrize(
    ("name", "subject", "restarted"),
    [
        ("db-ssl", "ssl", {"pxc", "proxysql"}),
        ("db-ssl-internal", "ssl-internal", {"pxc", "proxysql"}),
        ("keyring", "vault-config", {"pxc", "proxysql"}),
        ("db-env-vars-pxc", "env-secret-config", {"pxc"}),
        ("db-env-vars-haproxy", "env-secret-config", {"haproxy"}),
        ("db-env-vars-proxysql", "env-secret-config", {"proxysql"}),
        ("db-pxc", "configuration", {"pxc"}),
        ("db-haproxy", "configuration", {"haproxy"}),
        ("db-proxysql", "configuration", {"proxysql"}),
        ("db-secrets", "", set()),
        ("db-mysql-init", "", set()),
    ],
)
def test_a_changed_secret_restarts_only_the_pods_that_read_it(name, subject, restarted):
    for component in ("pxc", "haproxy", "proxysql"):
        before, after = (
            hashes(component, {"vaultSecretName": "keyring"}, secret(name, key=value))
            for value in "ab"
        )
        changed = [name for name in after if before[name] != after[name]]
        assert changed == ([f"percona.com/{subject}-hash"] if component in restarted else [])


def test_the_default_vault_secret_is_not_hashed():
    assert hashes("pxc", {}, secret("db-vault", key="a")) == hashes("pxc")


def test_the_configuration_is_hashed_as_its_config_map():
    fields = {"pxc.configuration": "[mysqld]\nmax_connections=250\n"}
    digest = hashes("pxc", fields)["percona.com/configuration-hash"]
    assert digest == "7bde94cbb77d64b7fa03a888801c1b26"
    assert hashes("haproxy", fields) == hashes("haproxy")


def test_the_server_id_follows_the_uid():
    cluster = updated(cluster_with(), uid="0b1e4a52-7c3d-4f6e-9a8b-2d5c6e7f8091")
    spec = pxc.stateful_set(cluster, lambda kind, name: None)["spec"]["template"]["spec"]
    assert variables(spec, "pxc")["CLUSTER_HASH"] == "2957308"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "inter 1000 rise 1 fall 2"),
        ({"crVersion": "1.16.0"}, "inter 1000 rise 1 fall 2"),
        (PERCONA, "inter 10000 rise 1 fall 2"),
        ({"haproxy.healthCheck": {"interval": 3000, "fall": 5}}, "inter 3000 rise 1 fall 5"),
    ],
)
def test_haproxy_checks_follow_the_timings_and_the_spec(fields, expected):
    assert expected in variables(pod("haproxy", fields), "pxc-monit")["HA_SERVER_OPTIONS"]


@pytest.mark.parametrize(("version", "expected"), [("1.19.0", "check"), ("1.16.0", None)])
def test_check_options_in_the_environment_secret_are_not_overridden(version, expected):
    given = secret("db-env-vars-haproxy", HA_SERVER_OPTIONS="check")
    spec = pod("haproxy", {"crVersion": version}, given)
    assert variables(spec, "pxc-monit").get("HA_SERVER_OPTIONS") == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, "/usr/lib64/libtcmalloc.so"),
        ({"LD_PRELOAD": ":/a.so::/b.so:"}, "/a.so:/b.so"),
        ({"LD_PRELOAD": ""}, None),
    ],
)
def test_the_environment_secret_overrides_the_allocator(given, expected):
    spec = pod("pxc", {"pxc.mysqlAllocator": "tcmalloc"}, secret("db-env-vars-pxc", **given))
    assert variables(spec, "pxc").get("LD_PRELOAD") == expected


@pytest.mark.parametrize(
    ("keys", "user", "key"),
    [
        (["pmmserver"], "admin", "pmmserver"),
        (["pmmserver", "pmmserverkey"], "api_key", "pmmserverkey"),
        (["pmmserverkey", "pmmservertoken"], "service_token", "pmmservertoken"),
    ],
)
def test_the_credentials_choose_how_pmm_logs_in(keys, user, key):
    given = secret("db-secrets", **dict.fromkeys(keys, "value"))
    found = variables(pod("pxc", PMM | {"pmm.serverUser": "admin"}, given), "pmm-client")
    assert found["PMM_AGENT_SERVER_USERNAME"] == user
    assert found["PMM_AGENT_SERVER_PASSWORD"]["secretKeyRef"] == {"name": "internal-db", "key": key}


def test_both_hook_scripts_get_a_volume_of_their_own():
    fields = {"pxc.hookScript": "a", "logcollector": {"enabled": True, "hookScript": "b"}}
    spec = pod("pxc", fields)
    volumes = named(spec["volumes"])
    assert len(volumes) == len(spec["volumes"])
    for container, source in (("pxc", "db-pxc-hookscript"), ("logs", "db-logcollector-hookscript")):
        mounts = named(spec["containers"])[container]["volumeMounts"]
        [hook] = [entry for entry in mounts if entry["mountPath"] == "/opt/percona/hookscript"]
        assert volumes[hook["name"]]["configMap"]["name"] == source


def test_an_environment_secret_may_have_a_name_that_no_volume_can():
    volumes = named(pod("haproxy", {"haproxy.envVarsSecret": "shop.env"})["volumes"])
    assert volumes["env-vars"]["secret"]["secretName"] == "shop.env"


@pytest.mark.parametrize("component", ["pxc", "haproxy", "proxysql"])
def test_extra_claims_are_mounted_in_the_main_container(component):
    claim = {"name": "dumps", "claimName": "old", "mountPath": "/dumps", "readOnly": True}
    spec = pod(component, {f"{component}.extraPVCs": [claim]})
    source = {"claimName": "old", "readOnly": True}
    assert spec["volumes"][-1] == {"name": "dumps", "persistentVolumeClaim": source}
    mounted = named(spec["containers"])[component]["volumeMounts"][-1]
    assert mounted == {"name": "dumps", "mountPath": "/dumps", "readOnly": True}


def test_an_extra_claim_cannot_pose_as_the_data_volume():
    claim = {"name": "datadir", "claimName": "old", "mountPath": "/dumps"}
    with pytest.raises(PxcError, match=r"spec\.pxc\.extraPVCs\[0\]\.name"):
        pod("pxc", {"pxc.extraPVCs": [claim]})


def test_the_selector_wins_over_the_users_labels():
    spec = stateful_set("pxc", {"pxc.labels": {"app.kubernetes.io/name": "x", "team": "a"}})
    assert spec["template"]["metadata"]["labels"] == spec["selector"]["matchLabels"] | {"team": "a"}


def test_a_spread_constraint_is_completed():
    spec = stateful_set(
        "pxc",
        {
            "pxc.topologySpreadConstraints": [
                {"maxSkew": 2, "topologyKey": "", "whenUnsatisfiable": ""}
            ]
        },
    )
    assert spec["template"]["spec"]["topologySpreadConstraints"] == [
        {
            "maxSkew": 2,
            "topologyKey": "kubernetes.io/hostname",
            "whenUnsatisfiable": "ScheduleAnyway",
            "labelSelector": spec["selector"],
        }
    ]


@pytest.mark.parametrize(
    ("strategy", "members", "proxies"),
    [
        ("SmartUpdate", "OnDelete", "RollingUpdate"),
        ("RollingUpdate", "RollingUpdate", "RollingUpdate"),
        ("OnDelete", "OnDelete", "OnDelete"),
    ],
)
def test_update_strategies(strategy, members, proxies):
    found = [
        stateful_set(component, {"updateStrategy": strategy})["updateStrategy"]["type"]
        for component in ("pxc", "haproxy", "proxysql")
    ]
    assert found == [members, proxies, proxies]


def test_openshift_chooses_the_volume_group_itself():
    assert pod("pxc", {"platform": "openshift"})["securityContext"] == {
        "supplementalGroups": [1001]
    }


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"pxc.sidecars": [{"name": "pxc", "image": "x"}]}, "spec.pxc.sidecars[0] is left out"),
        ({"pxc.sidecarVolumes": [{"name": "tmp", "hostPath": {"path": "/"}}]}, "sidecarVolumes[0]"),
        ({"pxc.sidecarPVCs": [{"metadata": {"name": "datadir"}}]}, "spec.pxc.sidecarPVCs[0]"),
        ({"haproxy.configuration": "global"}, "Secret db-haproxy in place of"),
        (PMM, "no client runs until Secret db-secrets has pmmservertoken"),
    ],
)
def test_a_setting_without_effect_is_named(fields, warning):
    given = secret("db-haproxy", key="value")
    result = rendering(cluster_resource(fields), given, namespace="shop")
    assert [warning in text for text in result.warnings] == [True]
    assert objects_with({}, given)["StatefulSet db-pxc"] in result.objects
