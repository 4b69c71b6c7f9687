"""A member that runs with the user's certificate stays reachable whatever becomes of its Secret."""

import time
from datetime import UTC, datetime

import pytest

from tests.support.certificates import certify, like_a_users, secret_of
from tests.support.cluster import ONE_MEMBER

pytestmark = pytest.mark.slow


def test_an_expired_certificate_gives_way_to_one_of_another_authority(new_cluster):
    cluster = new_cluster(ONE_MEMBER)
    brief = certify("CN=first.example.test", certify("CN=First CA", age=1), age=1, days=1.001)
    cluster.others.append(secret_of("demo-ssl", brief))
    cluster.deploy()
    before = cluster.pod_uids("pxc")
    time.sleep(max(0, (brief.expires - datetime.now(UTC)).total_seconds()) + 1)

    cluster.others[-1] = secret_of("demo-ssl", like_a_users())

    assert "sent no password" not in cluster.deploy().output
    assert cluster.pod_uids("pxc") != before
    assert len(cluster.status()["extensions"]["certificatesServed"]) == 1
    assert cluster.condition("Ready")["status"] == "True"
