"""A proxy on the loopback before the lab's API server, which counts requests and injects faults."""

import json
import select
import socket
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from ansible_collections.pxc.k8s.plugins.module_utils._kube.auth import Access
from kubernetes.client.rest import RESTClientObject

DROP_REQUEST = "drop request"
DROP_ANSWER = "drop answer"


class FaultProxy(ThreadingHTTPServer):
    def __init__(self, kubeconfig):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.settings = Access({"kubeconfig": str(kubeconfig)}).settings
        self.settings.connection_pool_maxsize = 16
        self.pool = RESTClientObject(self.settings).pool_manager
        self.options = {"host": f"http://127.0.0.1:{self.server_port}", "api_key": "unchecked"}
        self.requests = []
        self.authorizations = []
        self.faults = {}

    def inject(self, method, *faults):
        """Each fault takes one request: a status, a DROP_, or a function to call before it."""
        self.faults[method] = list(faults)

    def methods(self):
        """The methods of the requests since the last call."""
        seen, self.requests = self.requests, []
        return [method for method, _ in seen]


@contextmanager
def fault_proxy(kubeconfig):
    with FaultProxy(kubeconfig) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.requests.append((self.command, self.path))
        proxy.authorizations.append(self.headers.get("Authorization"))
        pending = proxy.faults.get(self.command)
        fault = pending.pop(0) if pending else None
        self.close_connection = fault in (DROP_REQUEST, DROP_ANSWER)
        if callable(fault):
            fault()
        if isinstance(fault, int):
            self.answer(fault, json.dumps({"message": f"injected {fault}"}).encode())
        elif "Upgrade" in self.headers:
            self.tunnel()
        elif fault != DROP_REQUEST:
            passed = {name: self.headers[name] for name in ("Accept", "Content-Type", "User-Agent")}
            url = proxy.settings.host + self.path
            answer = proxy.pool.urlopen(self.command, url, body=body or None, headers=passed)
            if fault != DROP_ANSWER:
                self.answer(answer.status, answer.data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay  # noqa: N815

    def tunnel(self):
        """Carries a WebSocket until one end closes it."""
        settings, self.close_connection = self.server.settings, True
        server = urlsplit(settings.host)
        tls = ssl.create_default_context(cafile=settings.ssl_ca_cert)
        tls.load_cert_chain(settings.cert_file, settings.key_file)
        del self.headers["Authorization"]
        lines = [self.requestline, *(": ".join(header) for header in self.headers.items()), "", ""]
        plain = socket.create_connection((server.hostname, server.port))
        with tls.wrap_socket(plain, server_hostname=server.hostname) as upstream:
            upstream.sendall("\r\n".join(lines).encode())
            other = {upstream: self.connection, self.connection: upstream}
            while True:
                ready = select.select(list(other), [], [])[0][0]
                if not (data := ready.recv(65536)):
                    return
                other[ready].sendall(data)

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Quiet."""
