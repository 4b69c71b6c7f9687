import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.upgrades.decisions.server_fit import (
    Data,
    is_too_old,
    suits_as_default,
)

from tests.support.resources import cluster_with

PXC = "percona/percona-xtradb-cluster"
DIGEST = f"{PXC}@sha256:{'8' * 64}"
AT_8_0_41 = Data("8.0.41-32.1", f"{PXC}:8.0.41-32.1")
BUNDLED = Data("10.11.19-MariaDB-0+deb12u1-log", "pxc-k8s/galera:0.2.0")


@pytest.mark.parametrize(
    ("image", "data", "too_old"),
    [
        (f"{PXC}:8.0.39-30.1", AT_8_0_41, True),
        (f"{PXC}:5.7", AT_8_0_41, True),
        ("mirror.test:5000/pxc:8.0.9@sha256:12", AT_8_0_41, True),
        (f"{PXC}:8.0.39-30.1", Data("8.0.41-32.1", DIGEST), True),
        (f"{PXC}:8.0", Data("8.4.7-7.1", f"{PXC}:8.4"), True),
        (f"{PXC}:8.4.7-7.1", BUNDLED, True),
        (f"{PXC}:8.0.41-31.9", AT_8_0_41, False),
        (f"{PXC}:8.0.100-1.1", AT_8_0_41, False),
        (f"{PXC}:8.4.0-1.1", AT_8_0_41, False),
        # These tags are no server's version, or stand for many.
        (f"{PXC}:8.0", AT_8_0_41, False),
        (DIGEST, AT_8_0_41, False),
        ("pxc-k8s/galera:0.3.0", BUNDLED, False),
        ("shop/db:6.2", Data("8.0.41-32.1", "shop/db:6.1"), False),
        # No server has started, so a mistyped tag can be put right.
        (f"{PXC}:8.0.42-33.1", Data("", f"{PXC}:8.0.442-33.1"), False),
    ],
)
def test_an_image_is_too_old_for_data_that_a_newer_server_wrote(image, data, too_old):
    assert is_too_old(image, data) is too_old


@pytest.mark.parametrize(
    ("server", "data", "suits"),
    [
        ("8.0.42-33.1", AT_8_0_41, True),
        ("8.0.42-33.1", Data("", AT_8_0_41.image), True),
        ("8.0.39-30.1", AT_8_0_41, False),
        ("8.4.7-7.1", AT_8_0_41, False),
        ("8.4.7-7.1", Data("", AT_8_0_41.image), False),
        ("8.4.7-7.1", Data("", DIGEST), False),
        ("8.4.7-7.1", BUNDLED, False),
    ],
)
def test_a_default_only_moves_forward_within_the_series(server, data, suits):
    assert suits_as_default(f"{PXC}:{server}", server, data) is suits


# As in e2e-tests/release_versions of each of Percona's releases.
@pytest.mark.parametrize(
    ("version", "server", "backup"),
    [
        ("1.19.0", "8.4.7-7.1", "percona-xtrabackup:8.4.0-5.1"),
        ("1.19.0", "8.0.44-35.1", "percona-xtrabackup:8.0.35-34.1"),
        ("1.19.0", "5.7.44-31.65", "percona-xtrabackup:2.4.29"),
        ("1.18.0", "8.4.5-5.1", "percona-xtrabackup:8.4.0-3.1"),
        ("1.17.0", "8.4", "percona-xtradb-cluster-operator:1.17.0-pxc8.4-backup-pxb8.4.0"),
        ("1.16.0", "8.4", "percona-xtradb-cluster-operator:1.16.0-pxc8.4-backup-pxb8.4.0"),
        ("1.16.0", "5.7", "percona-xtradb-cluster-operator:1.16.0-pxc5.7-backup-pxb2.4.29"),
        ("1.16.0", "8.0", "percona-xtradb-cluster-operator:1.16.0-pxc8.0-backup-pxb8.0.35"),
    ],
)
def test_the_default_backup_image_is_of_the_servers_series(version, server, backup):
    cluster = cluster_with({"crVersion": version, "pxc.image": f"{PXC}:{server}"})
    assert cluster.spec.backup.image == f"percona/{backup}"


def test_a_mirror_of_the_backup_image_serves_its_own_series_only(monkeypatch):
    monkeypatch.setenv("RELATED_IMAGE_BACKUP", "mirror.test/for-8.4")
    monkeypatch.setenv("RELATED_IMAGE_BACKUP_1_18", "mirror.test/for-8.0")
    assert cluster_with().spec.backup.image == "mirror.test/for-8.4"
    assert cluster_with({"pxc.image": f"{PXC}:8.0"}).spec.backup.image == "mirror.test/for-8.0"
