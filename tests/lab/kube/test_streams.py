import hashlib
import threading

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import is_ready
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import ApiError, Client
from ansible_collections.pxc.k8s.plugins.module_utils._kube.streams import execute, open_socket

from lab.shell import wait_until
from tests.support.kube_objects import SANDBOX, make

ECHO_SERVER = """use IO::Socket::INET; $| = 1;
$server = IO::Socket::INET->new(LocalPort => 7000, Listen => 5); print "listening\\n";
while ($peer = $server->accept) { print $peer $data while sysread($peer, $data, 65536) }"""


@pytest.fixture(scope="module")
def client(kubeconfig):
    return Client()


@pytest.fixture(scope="module")
def pod(client, module_namespace):
    container = {"name": "main", "image": SANDBOX, "command": ["perl", "-e", ECHO_SERVER]}
    spec = {"containers": [container], "terminationGracePeriodSeconds": 0}
    metadata = {"namespace": module_namespace}
    created = client.create(make("v1", "Pod", "echo", metadata=metadata, spec=spec))
    wait_until(lambda: is_ready(client.reread(created)), "the pod")
    wait_until(lambda: client.logs(created, "main", tail=1) == "listening\n", "its server")
    return created


def test_a_command_gives_its_code_and_both_outputs(client, pod):
    script = 'echo "$0"; echo err >&2; exit 3'
    assert execute(client, pod, "main", ["sh", "-c", script, "a &b"]) == (3, "a &b\n", "err\n")


def test_stdin_arrives_whole_and_ends(client, pod):
    data = b"0123456789" * 200_000
    digest = execute(client, pod, "main", ["sha256sum"], stdin=data, timeout=120).stdout
    assert digest.split()[0] == hashlib.sha256(data).hexdigest()
    assert execute(client, pod, "main", ["cat"], stdin=data, timeout=120).stdout == data.decode()


def test_failures_to_run_are_explained(client, pod):
    with pytest.raises(ApiError, match="no end after 1 s"):
        execute(client, pod, "main", ["sleep", "60"], timeout=1)
    with pytest.raises(ApiError, match="container other is not valid"):
        execute(client, pod, "other", ["true"])


def test_a_forwarded_socket_carries_data_and_leaves_no_thread(client, pod):
    data = bytes(range(256)) * 200
    with open_socket(client, pod, 7000) as connection, connection.makefile("rb") as answers:
        for _ in range(3):
            connection.sendall(data)
            assert answers.read(len(data)) == data
    with open_socket(client, pod, 7001) as refused:
        assert refused.recv(1) == b""
    wait_until(
        lambda: not any("Pod echo" in thread.name for thread in threading.enumerate()),
        "the threads",
    )
