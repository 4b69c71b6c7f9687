"""The lab's API server behind a relay that delays every byte."""

import queue
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import yaml


@contextmanager
def distant_kubeconfig(kubeconfig, folder, round_trip):
    config = yaml.safe_load(kubeconfig.read_text())
    server = urlsplit(config["clusters"][0]["cluster"]["server"])

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            # The handshake of TCP itself costs a round trip.
            time.sleep(round_trip)
            with socket.create_connection((server.hostname, server.port)) as upstream:
                for end in (upstream, self.request):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                back = (upstream, self.request, round_trip / 2)
                threading.Thread(target=_carry, args=back, daemon=True).start()
                _carry(self.request, upstream, round_trip / 2)

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{relay.server_address[1]}"
        (folder / "distant").write_text(yaml.safe_dump(config))
        yield folder / "distant"
        relay.shutdown()


def _carry(source, target, delay):
    chunks = queue.SimpleQueue()

    def deliver():
        with suppress(OSError):
            for due, data in iter(chunks.get, None):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(data)

    threading.Thread(target=deliver, daemon=True).start()
    with suppress(OSError):
        while data := source.recv(65536):
            chunks.put((time.monotonic() + delay, data))
    chunks.put(None)
