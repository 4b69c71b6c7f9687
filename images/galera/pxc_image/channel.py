"""A one-way stream between two pods: a note, any amount of data, and a closing note.

The closing note tells a whole stream from a cut one, and a sender that fails says why.
With certificates mounted, each end must show one that the cluster's CA signed.
"""

import json
import socket
import ssl
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from .certificates import mounted_certificates
from .program import ImageError, log

Note = dict[str, Any]

_NOTE, _DATA, _ERROR = range(3)
_FRAME = struct.Struct("!BI")
_BLOCK_BYTES = 1 << 20
_CONNECT_SECONDS = 10


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        # A sender may wait long for a lock, so only a dead peer ends the stream.
        connection.settimeout(None)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option in (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT):
            connection.setsockopt(socket.IPPROTO_TCP, option, 5)
        self._connection = connection
        self._reader = connection.makefile("rb")
        self.closing_note: Note = {}

    def send_note(self, note: Note) -> None:
        self._send(_NOTE, json.dumps(note).encode())

    def send_data(self, source: IO[bytes]) -> None:
        while block := source.read(_BLOCK_BYTES):
            self._send(_DATA, block)

    def receive_note(self) -> Note:
        note: Note = json.loads(self._receive()[1])
        return note

    def receive_data(self) -> Iterator[bytes]:
        while (frame := self._receive())[0] == _DATA:
            yield frame[1]
        self.closing_note = json.loads(frame[1])

    @contextmanager
    def sending(self) -> Iterator["Channel"]:
        """Tell the receiver of any failure of the block, and close after it."""
        with self._connection, self._reader:
            try:
                yield self
            except (ImageError, OSError) as error:
                with suppress(OSError):
                    self._send(_ERROR, str(error).encode())
                raise

    def _send(self, kind: int, payload: bytes) -> None:
        self._connection.sendall(_FRAME.pack(kind, len(payload)) + payload)

    def _receive(self) -> tuple[int, bytes]:
        kind, size = _FRAME.unpack(self._read(_FRAME.size))
        if size > _BLOCK_BYTES:
            raise ImageError("the sender does not speak this image's protocol")
        payload = self._read(size)
        if kind == _ERROR:
            raise ImageError(f"the sender failed: {payload.decode()}")
        return kind, payload

    def _read(self, size: int) -> bytes:
        if len(data := self._reader.read(size)) < size:
            raise ImageError("the sender went away before the end of the stream")
        return data


def listen(port: int) -> socket.socket:
    return socket.create_server(("", port))


def accept(listener: socket.socket, timeout: float | None = None) -> Channel:
    """Wait for a peer, passing over those that fail the TLS handshake."""
    listener.settimeout(timeout)
    while True:
        try:
            connection, (address, _) = listener.accept()
        except TimeoutError:
            raise ImageError(f"no sender connected within {timeout} s") from None
        try:
            return Channel(_secured(connection, server_side=True))
        except OSError as error:
            log(f"Refused {address}: {error}", "WARNING")


def connect(host: str, port: int, patience: float = 0) -> Channel:
    deadline = time.monotonic() + patience
    while True:
        try:
            connection = socket.create_connection((host, port), _CONNECT_SECONDS)
            return Channel(_secured(connection, server_side=False))
        except OSError as error:
            if time.monotonic() >= deadline:
                raise ImageError(f"cannot connect to {host}:{port}: {error}") from error
        time.sleep(0.3)


def _secured(connection: socket.socket, *, server_side: bool) -> socket.socket:
    if not (files := mounted_certificates()):
        return connection
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if server_side else ssl.PROTOCOL_TLS_CLIENT)
    # Pods call each other by address, which no certificate names.
    context.check_hostname = False
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(files.ca)
    context.load_cert_chain(files.certificate, files.key)
    if server_side:
        # A ticket that a sender never reads would turn its close into a reset.
        context.num_tickets = 0
    connection.settimeout(_CONNECT_SECONDS)
    return context.wrap_socket(connection, server_side=server_side)
