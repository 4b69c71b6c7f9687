"""Commands in containers and sockets to pods, through the API server's WebSockets."""

from __future__ import annotations

import json
import selectors
import socket
import ssl
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple
from urllib.parse import urlencode

from .._base.objects import Object, dig, name_of
from .client import ApiError, Client
from .transport import ANSWER_SECONDS, CONNECT_SECONDS

with suppress(ImportError):
    import websocket

# Only v5 (Kubernetes 1.30) can signal the end of stdin.
_V5, _V4 = "v5.channel.k8s.io", "v4.channel.k8s.io"
_STDIN, _STDOUT, _STDERR, _STATUS, _CLOSE = b"\x00", b"\x01", b"\x02", b"\x03", b"\xff"
_PORT_DATA = b"\x00"
_CHUNK = 32 * 1024


class ExecResult(NamedTuple):
    code: int
    stdout: str
    stderr: str


def execute(
    client: Client,
    pod: Object,
    container: str,
    argv: Sequence[str],
    *,
    stdin: bytes = b"",
    timeout: float = 30,
) -> ExecResult:
    """Run a command to its end. `argv` travels in the URL, so secrets belong in `stdin`."""
    doing = f"run {argv[0]} in Pod {name_of(pod)}"
    streams = dict.fromkeys(["stdout", "stderr", *(["stdin"] if stdin else [])], "true")
    query = urlencode({"container": container, "command": list(argv), **streams}, doseq=True)
    deadline = time.monotonic() + timeout
    path = f"{client.pod_path(pod, 'exec')}?{query}"
    stream = client.transport.open_websocket(doing, path, [_V5, _V4])
    try:
        output = _converse(stream, stdin, deadline)
    except (TimeoutError, websocket.WebSocketTimeoutException):
        raise ApiError(f"Cannot {doing}: no end after {timeout:g} s", passing=True) from None
    finally:
        stream.shutdown()
    stdout, stderr = (output[channel].decode(errors="replace") for channel in (_STDOUT, _STDERR))
    return ExecResult(_exit_code(doing, output[_STATUS]), stdout, stderr)


def open_socket(client: Client, pod: Object, port: int) -> socket.socket:
    """A connected socket. From outside the cluster it arrives on the pod's loopback address."""
    doing = f"connect to port {port} of Pod {name_of(pod)}"
    if client.in_cluster:
        return _connect_directly(doing, dig(pod, "status", "podIP"), port)
    path = f"{client.pod_path(pod, 'portforward')}?ports={port}"
    stream = client.transport.open_websocket(doing, path, [_V4])
    stream.settimeout(ANSWER_SECONDS)
    ours, theirs = socket.socketpair()
    threading.Thread(target=_forward, args=(stream, ours), name=doing, daemon=True).start()
    return theirs


def _connect_directly(doing: str, address: str | None, port: int) -> socket.socket:
    if not address:
        raise ApiError(f"Cannot {doing}: it has no address yet", passing=True)
    try:
        connection = socket.create_connection((address, port), CONNECT_SECONDS)
    except OSError as error:
        raise ApiError(f"Cannot {doing}: {error.strerror or error}", passing=True) from None
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.settimeout(None)
    return connection


def _converse(stream: Any, stdin: bytes, deadline: float) -> dict[bytes, bytearray]:
    unsent = [_STDIN + stdin[start : start + _CHUNK] for start in range(0, len(stdin), _CHUNK)]
    if stdin and stream.subprotocol == _V5:
        unsent.append(_CLOSE + _STDIN)
    output: dict[bytes, bytearray] = defaultdict(bytearray)
    with selectors.DefaultSelector() as selector:
        selector.register(stream.sock, selectors.EVENT_READ)
        while (left := deadline - time.monotonic()) > 0:
            stream.settimeout(left)
            # Output comes first: a command that cannot write stops reading.
            if _is_buffered(stream) or selector.select(0 if unsent else left):
                message = _receive(stream)
                if message is None:
                    return output
                output[message[:1]] += message[1:]
            elif unsent:
                try:
                    stream.send_binary(unsent.pop(0))
                except (ConnectionError, ssl.SSLError):
                    unsent.clear()
    raise TimeoutError


def _exit_code(doing: str, report: bytearray) -> int:
    if not report:
        raise ApiError(f"Cannot {doing}: the connection closed before it ended", passing=True)
    status = json.loads(report)
    if status.get("status") == "Success":
        return 0
    for cause in dig(status, "details", "causes", default=[]):
        if cause.get("reason") == "ExitCode":
            return int(cause["message"])
    raise ApiError(f"Cannot {doing}: {status.get('message')}", 500, status.get("reason", ""))


def _forward(stream: Any, local: socket.socket) -> None:
    """Copy both ways until either end closes; the other end then sees an end of file."""
    greeted = set()
    with (
        suppress(OSError, websocket.WebSocketException),
        closing(local),
        closing(stream.sock),
        selectors.DefaultSelector() as selector,
    ):
        selector.register(stream.sock, selectors.EVENT_READ)
        selector.register(local, selectors.EVENT_READ)
        while True:
            if not _is_buffered(stream) and any(k.fileobj is local for k, _ev in selector.select()):
                if not (data := local.recv(_CHUNK)):
                    stream.send_close()
                    return
                stream.send_binary(_PORT_DATA + data)
                continue
            message = _receive(stream)
            if message is None:
                return
            channel, data = message[:1], message[1:]
            # Each channel opens with the port's number.
            if channel not in greeted:
                greeted.add(channel)
                data = data[2:]
            if data and channel != _PORT_DATA:
                return
            local.sendall(data)


def _is_buffered(stream: Any) -> bool:
    """Whether TLS holds data that it has read already, which no selector would announce."""
    return isinstance(stream.sock, ssl.SSLSocket) and stream.sock.pending() > 0


def _receive(stream: Any) -> bytes | None:
    """One message, empty for a ping, or None at the end."""
    try:
        opcode, data = stream.recv_data(control_frame=True)
    except (websocket.WebSocketConnectionClosedException, ConnectionError, ssl.SSLError):
        return None
    if opcode == websocket.ABNF.OPCODE_CLOSE:
        return None
    return bytes(data) if opcode == websocket.ABNF.OPCODE_BINARY else b""
