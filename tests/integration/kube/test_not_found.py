"""Only Kubernetes' own 404 means that something is absent."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.kinds import Kind
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import ApiError, Client

from tests.support.cluster import run_playbook
from tests.support.fault_proxy import fault_proxy

NOT_INSTALLED = Kind("absent.example.test/v1", "Thing", "things")
PAGES = [b"404 page not found\n", b"<h1>404 Not Found</h1>", b'{"message": "no Route matched"}']


@contextmanager
def ingress(page):
    class NoRoute(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404)
            self.end_headers()
            self.wfile.write(page)

        def log_message(self, *_):
            """Quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), NoRoute) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def assert_nothing_is_taken_for_absent(client):
    for ask in (
        lambda: client.get(kinds.CLUSTER, "db", "default"),
        lambda: client.list(kinds.POD, "default"),
        lambda: client.serves(kinds.CLUSTER),
    ):
        with pytest.raises(ApiError, match="not as a Kubernetes API server would"):
            ask()


@pytest.mark.parametrize("page", PAGES)
def test_an_ingress_without_a_route(page):
    with ingress(page) as host:
        assert_nothing_is_taken_for_absent(Client({"host": host, "api_key": "unchecked"}))


def test_teardown_fails_behind_it():
    with ingress(PAGES[0]) as host:
        access = {"K8S_AUTH_HOST": host, "K8S_AUTH_API_KEY": "unchecked", "PATH": "/usr/bin"}
        run = run_playbook("teardown", fails=True, env=access, pxc_name="db", pxc_namespace="shop")
    assert f"{host} answers 404" in run.output


def test_a_wrong_path_on_the_real_server(kubeconfig):
    config = yaml.safe_load(kubeconfig.read_text())
    config["clusters"][0]["cluster"]["server"] += "/wrong"
    assert_nothing_is_taken_for_absent(Client({"kubeconfig": config}))


def test_a_proxy_that_lacks_the_route_of_one_group(kubeconfig):
    with fault_proxy(kubeconfig) as proxy:
        proxy.inject("GET", 404)
        with pytest.raises(ApiError, match="answers 404"):
            Client(proxy.options).get(kinds.STATEFUL_SET, "db-pxc", "default")


def test_what_is_absent_still_is_directly_and_through_a_proxy(kubeconfig):
    with fault_proxy(kubeconfig) as proxy:
        for client in (Client(), Client(proxy.options)):
            assert client.get(kinds.SECRET, "absent", "default") is None
            assert client.get(NOT_INSTALLED, "absent", "default") is None
            assert client.list(NOT_INSTALLED, "default") == []
            assert not client.serves(NOT_INSTALLED)
