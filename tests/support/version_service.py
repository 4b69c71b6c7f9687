"""A local stand-in for Percona's version service."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def matrix(**versions):
    """For example matrix(pxc="8.0.42-33.1"), which offers example.test/pxc:8.0.42-33.1."""
    return {
        part: {name: {"imagePath": f"example.test/{part.lower()}:{name}"} for name in names.split()}
        for part, names in versions.items()
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        """Keeps the tests' output clean."""


class VersionService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.status, self.body = [], 200, b""

    def offer(self, **versions):
        self.status = 200
        self.body = json.dumps({"versions": [{"matrix": matrix(**versions)}]}).encode()


@contextmanager
def version_service():
    with VersionService() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
