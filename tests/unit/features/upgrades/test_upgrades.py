import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._features.upgrades.decisions.image_choice import (
    choose_images,
    is_enabled,
    is_older,
    still_overriding,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.upgrades.version_service import (
    fetch_matrix,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.image_tags import version_in
from hypothesis import given
from hypothesis import strategies as st

from tests.support.version_service import matrix, version_service

CURRENT = {"pxc": "percona/pxc:8.0.36-28.1", "backup": "percona/xtrabackup:8.0.35-30.1"}


def choose(offers, current=CURRENT, *, apply="recommended", server="8.0.36-28.1", pmm_major=2):
    return choose_images(offers, current, apply=apply, server=server, pmm_major=pmm_major)


@pytest.mark.parametrize(
    ("apply", "enabled"),
    [("", False), ("Disabled", False), ("NEVER", False), ("latest", True), ("8.0.42-33.1", True)],
)
def test_is_enabled(apply, enabled):
    assert is_enabled(apply) is enabled


@pytest.mark.parametrize(
    ("image", "version"),
    [
        ("percona/percona-xtradb-cluster:8.0.36-28.1", "8.0.36-28.1"),
        ("mirror.test:5000/pxc:8.4@sha256:0123", "8.4"),
        ("mirror.test:5000/pxc", ""),
        ("percona/haproxy:latest", ""),
        ("percona/percona-xtradb-cluster-operator:1.14.0-haproxy", "1.14.0"),
    ],
)
def test_version_in(image, version):
    assert version_in(image) == version


def test_an_operators_tag_is_not_compared_with_a_programs():
    assert is_older("percona/haproxy:2.8.5", "percona/haproxy:2.8.11")
    assert not is_older("percona/percona-xtradb-cluster-operator:1.15.0-haproxy", "x/haproxy:2.8.5")


@pytest.mark.parametrize(
    ("offered", "apply", "server", "refusal"),
    [
        ("8.0.42-33.1", "recommended", "8.0.36-28.1", None),
        ("8.0.36-28.1", "recommended", "8.0.36-28.1", None),
        ("8.0.35-27.1", "8.0.35-27.1", "8.0.36-28.1", "is older than"),
        ("8.0.39-30.1", "recommended", "8.0.41-32.1", "older than the data"),
        ("8.4.7-7.1", "latest", "8.0.36-28.1", "name that series"),
        ("8.4.7-7.1", "8.4-recommended", "8.0.36-28.1", None),
        ("8.4.7-7.1", "8.4-latest", "10.11.14-MariaDB", "older than the data"),
        ("8.0.42-33.1", "recommended", "", "cannot be told"),
        ("5.7.44-31.65", "5.7-recommended", None, None),
    ],
)
def test_the_server_and_its_backup_image_move_together(offered, apply, server, refusal):
    images, refusals = choose(matrix(pxc=offered, backup="8.4.0"), apply=apply, server=server)
    if refusal:
        assert not images
        assert refusal in refusals[0]
    else:
        assert images == {
            "pxc": f"example.test/pxc:{offered}",
            "backup": "example.test/backup:8.4.0",
        }


@pytest.mark.parametrize(
    "offer",
    [
        None,
        [],
        {},
        {"3": None},
        {"3": {"imagePath": ""}},
        {"3": {"imagePath": "{{ a }}"}},
        {"3": {"imagePath": "a:3"}, "4": {"imagePath": "a:4"}},
    ],
)
def test_an_empty_or_ambiguous_offer_is_never_taken(offer):
    assert choose({"haproxy": offer}, {"haproxy": "a:2"}) == (
        {},
        ["it names no single haproxy image"],
    )


@pytest.mark.parametrize(("major", "version"), [(2, "2.44.1"), (3, "3.5.0")])
def test_pmm_follows_the_credentials(major, version):
    choice = choose(matrix(pmm="2.44.1 3.5.0"), {"pmm": "pmm:2.41.0"}, pmm_major=major)
    assert choice.images == {"pmm": f"example.test/pmm:{version}"}


VERSIONS = st.tuples(st.sampled_from([5, 8]), st.sampled_from([0, 4]), st.integers(0, 12))


@given(VERSIONS, VERSIONS)
def test_data_never_meets_an_older_server(running, offered):
    server, name = (".".join(map(str, version)) for version in (running, offered))
    choice = choose(matrix(pxc=name), {"pxc": "pxc:custom"}, apply=name, server=server)
    assert ("pxc" in choice.images) == (offered >= running)


@pytest.mark.parametrize(
    ("declared", "enabled", "stays"),
    [
        ("pxc:8.0.36", True, True),
        ("pxc:8.0.36", False, True),
        ("pxc:8.0.39", True, True),
        ("pxc:8.0.39", False, False),
        ("pxc:8.0.42", True, False),
        ("pxc:8.0.43", True, False),
    ],
)
def test_how_long_a_chosen_image_overrides_the_spec(declared, enabled, stays):
    chosen, over = {"pxc": "pxc:8.0.42"}, {"pxc": "pxc:8.0.36"}
    assert bool(still_overriding(chosen, over, {"pxc": declared}, enabled=enabled)) is stays


@pytest.fixture
def service():
    with version_service() as server:
        yield server


def fetch(endpoint, apply="latest"):
    return fetch_matrix(endpoint, cr_version="1.19.0", apply=apply, database_version="8.0.36")


@pytest.mark.parametrize("suffix", ["", "/", "/versions", "/versions/"])
def test_the_request_holds_two_versions_and_nothing_else(service, suffix):
    service.offer(pxc="8.0.42")
    assert fetch(service.url + suffix, "a/b?c") == matrix(pxc="8.0.42")
    assert service.requests == ["/versions/v1/pxc-operator/1.19.0/a%2Fb%3Fc?databaseVersion=8.0.36"]


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (500, b"", "HTTP status 500"),
        (302, b"", "HTTP status 302"),
        (200, b"<html>", "holds no versions"),
        (200, b'{"versions": []}', "holds no versions"),
        (200, b"[" * 100_000, "holds no versions"),
    ],
    ids=["error", "redirect", "html", "empty", "nested"],
)
def test_a_bad_answer_is_one_message(service, status, body, message):
    service.status, service.body = status, body
    with pytest.raises(PxcError, match=message):
        fetch(service.url)
    assert len(service.requests) == 1


def test_a_bad_address_is_refused_unasked(service, tmp_path):
    for endpoint in ("", tmp_path.as_uri(), service.url.replace("//", "//me:hunter2@")):
        with pytest.raises(PxcError, match="versionServiceEndpoint") as caught:
            fetch(endpoint)
        assert "hunter2" not in str(caught.value)
    assert not service.requests
