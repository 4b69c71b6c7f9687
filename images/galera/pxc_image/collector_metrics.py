"""The binlog collector's port 8080, with the metrics that Percona's collector has."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

METRICS: dict[str, float] = dict.fromkeys(
    (
        "success_total",
        "failure_total",
        "uploaded_total",
        "gap_detected_total",
        "last_processing_timestamp",
        "last_upload_timestamp",
    ),
    0,
)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        pages = {"/health": "ok", "/metrics": _exposition()}
        if self.path not in pages:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.end_headers()
        self.wfile.write(pages[self.path].encode())

    def log_message(self, format: str, *args: object) -> None:
        """Scrapes would bury the cause of a failure."""


def _exposition() -> str:
    return "".join(
        f"# TYPE pxc_binlog_collector_{name} {'counter' if name.endswith('_total') else 'gauge'}\n"
        f"pxc_binlog_collector_{name} {value}\n"
        for name, value in METRICS.items()
    )


def serve_metrics() -> None:
    server = ThreadingHTTPServer(("", 8080), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
