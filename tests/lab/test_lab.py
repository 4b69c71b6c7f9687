"""The lab gives the other tests what they rely on."""

import os
import ssl
import subprocess
from http.client import HTTPConnection, HTTPSConnection
from ipaddress import ip_network
from json import loads
from urllib.parse import urlsplit

import pytest

from lab import faults, network, stores
from lab.nodes import SANDBOX_IMAGE
from lab.shell import LabError, wait_until
from lab.state import NODES

MIB = 1 << 20
# Each pod has a claim of its own name: (node, storage class).
PODS = {"plain": ("node-1", None), "sized": ("node-2", "sized"), "neighbour": ("node-2", None)}
# Answers every connection with an empty line.
SERVER = """
$server = IO::Socket::INET->new(LocalPort => 8000, Listen => 9, ReuseAddr => 1) or die;
while ($client = $server->accept) { print $client "\\n"; close $client }
"""


def pod_with_claim(name, namespace, node, storage_class):
    metadata = {"name": name, "namespace": namespace, "labels": {"app": name}}
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "300Mi"}}}
    if storage_class:
        claim["storageClassName"] = storage_class
    container = {
        "name": "main",
        "image": SANDBOX_IMAGE,
        "command": ["perl", "-MIO::Socket::INET", "-e", SERVER],
        "volumeMounts": [{"name": "data", "mountPath": "/data"}],
    }
    pod = {
        "containers": [container],
        "nodeSelector": {"kubernetes.io/hostname": node},
        "securityContext": {"runAsUser": 1001},
        "terminationGracePeriodSeconds": 1,
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": name}}],
    }
    service = {"selector": {"app": name}, "ports": [{"port": 8000}]}
    specs = {"PersistentVolumeClaim": claim, "Pod": pod, "Service": service}
    return [
        {"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec}
        for kind, spec in specs.items()
    ]


@pytest.fixture(scope="module")
def here(kubectl, module_namespace):
    """kubectl in a namespace where PODS run."""
    for name, placement in PODS.items():
        kubectl.apply(*pod_with_claim(name, module_namespace, *placement))

    def call(*args):
        return kubectl("--namespace", module_namespace, *args)

    call("wait", "pods", "--all", "--for=condition=Ready", "--timeout=180s")
    return call


def shell(here, pod, script):
    return here("exec", pod, "--", "bash", "-ec", script)


def answers(here, pod, service):
    script = f"timeout 2 bash -c 'read </dev/tcp/{service}/8000' && echo yes || true"
    return shell(here, pod, script) == "yes\n"


@pytest.mark.parametrize("node", [None, *NODES])
def test_no_route_leads_out(lab, node):
    ranges = (network.SERVICE_RANGE, network.NODE_RANGE, network.POD_RANGE)
    routes = [route["dst"] for route in loads(lab.run("ip", "--json", "route", node=node))]
    assert routes
    assert "default" not in routes
    for route in routes:
        assert any(ip_network(route).subnet_of(ip_network(own)) for own in ranges)


def test_the_router_is_linked_to_the_nodes_alone(lab):
    links = loads(lab.run("ip", "--json", "link", "show", "up"))
    assert {link["ifname"] for link in links} == {"lo", "router", *NODES}


@pytest.mark.parametrize("client", PODS)
def test_a_service_is_reached_by_name(here, client):
    """From another node, from its own pod, and from a pod beside it."""
    assert wait_until(lambda: answers(here, client, "sized"), "the Service")


def test_the_machine_reaches_a_service_through_the_labs_network(lab, here):
    address = here("get", "service", "plain", "--output=jsonpath={.spec.clusterIP}")
    command = lab.in_network(["timeout", "2", "bash", "-c", f"read </dev/tcp/{address}/8000"])
    assert wait_until(lambda: subprocess.run(command).returncode == 0, "the Service")


@pytest.mark.parametrize("claim", ["plain", "sized"])
def test_a_claim_is_writable_and_expands(lab, here, module_namespace, claim):
    shell(here, claim, "echo kept >/data/file")
    here("patch", "pvc", claim, "--patch", '{"spec":{"resources":{"requests":{"storage":"1Gi"}}}}')
    here("wait", "pvc", claim, "--for=jsonpath={.status.capacity.storage}=1Gi", "--timeout=120s")
    directory = faults.claim_directory(lab, module_namespace, claim)
    assert (directory / "file").read_text() == "kept\n"
    if claim == "sized":
        size = int(shell(here, claim, "df --block-size=1 --output=size /data").split()[1])
        assert 900 * MIB < size <= 1024 * MIB


def test_a_sized_volume_fills_up(lab, here, module_namespace):
    ballast = faults.claim_directory(lab, module_namespace, "sized") / "ballast"
    with ballast.open("w") as file, pytest.raises(OSError, match="No space left"):
        os.posix_fallocate(file.fileno(), 0, 2048 * MIB)
    ballast.unlink()


def test_a_killed_container_ends_by_sigkill(lab, here, module_namespace):
    faults.kill_containers(lab, module_namespace, ["neighbour"], "main")
    exit_code = "{.status.containerStatuses[0].lastState.terminated.exitCode}"
    here("wait", "pod/neighbour", f"--for=jsonpath={exit_code}=137", "--timeout=120s")
    assert here("get", "pod/sized", f"--output=jsonpath={exit_code}") == ""


def test_a_node_is_cut_off_and_healed(lab, here):
    wait_until(lambda: answers(here, "plain", "sized"), "the Service")
    with faults.node_cut_off(lab, "node-2"):
        assert not answers(here, "plain", "sized")
    assert wait_until(lambda: answers(here, "plain", "sized"), "the healed node")


@pytest.mark.parametrize(
    "endpoint", [stores.S3_ENDPOINT, stores.S3_TLS_ENDPOINT, stores.AZURE_ENDPOINT]
)
def test_pods_reach_the_stores(here, endpoint):
    url = urlsplit(endpoint)
    assert shell(here, "plain", f": </dev/tcp/{url.hostname}/{url.port}; echo open") == "open\n"


@pytest.mark.parametrize("store", ["s3", "s3-tls", "azurite"])
def test_the_stores_want_credentials(lab, store):
    address = urlsplit(lab.url(store)).netloc
    if store == "s3-tls":
        trust = ssl.create_default_context(cafile=lab.ca_certificate)
        connection = HTTPSConnection(address, context=trust)
    else:
        connection = HTTPConnection(address)
    account = f"/{stores.AZURE_ACCOUNT}" if store == "azurite" else ""
    connection.request("GET", f"{account}/{stores.BUCKET}/object")
    assert connection.getresponse().status == 403


def test_a_released_volume_is_deleted(lab, kubectl, namespace):
    kubectl.apply(*pod_with_claim("brief", namespace, "node-3", "sized"))
    kubectl("wait", "-n", namespace, "pod/brief", "--for=condition=Ready", "--timeout=180s")
    directory = faults.claim_directory(lab, namespace, "brief")
    kubectl("delete", "-n", namespace, "pod/brief", "pvc/brief")
    kubectl("wait", "pv", directory.name, "--for=delete", "--timeout=120s")
    assert list(directory.parent.glob(f"{directory.name}*")) == []


def test_killing_no_pod_is_an_error(lab):
    with pytest.raises(LabError, match="No pod"):
        faults.kill_containers(lab, "default", [], "pxc")
