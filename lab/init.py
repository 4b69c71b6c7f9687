"""The lab's first process: it seals the lab, publishes its ports and adopts its orphans.

Run as `python -m lab.init STATE_FOLDER LISTENER_FD:PORT...` in fresh namespaces.
"""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

from . import cgroups
from .network import ROUTER
from .shell import locked, run
from .state import INSIDE, Lab


def seal(lab: Lab) -> None:
    v2 = cgroups.is_v2()
    run("mount", "-t", "tmpfs", "tmpfs", "/run")
    run("mount", "--mkdir", "--bind", lab.folder, INSIDE)
    run("mount", "-t", "sysfs", "sysfs", "/sys")
    cgroups.mount_inside(v2)
    run("mount", "--make-rshared", "/")
    socket.sethostname("lab")


def publish(listener: socket.socket, port: int) -> None:
    """The listener was made on the machine and stays in its network; new sockets are the lab's."""
    while True:
        client, _ = listener.accept()
        threading.Thread(target=_relay, args=(client, port)).start()


def _relay(client: socket.socket, port: int) -> None:
    with client, suppress(OSError), socket.create_connection((ROUTER, port)) as server:
        replies = threading.Thread(target=_copy, args=(server, client))
        replies.start()
        _copy(client, server)
        replies.join()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 18):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def main(folder: str, *listeners: str) -> None:
    lab = Lab(Path(folder))
    # Until /proc is mounted anew, it tells the ID by which the machine knows this process.
    lab.write("run/init.pid", str(Path("/proc/self").readlink()))
    with locked(lab.lock_file("init")):
        run("mount", "-t", "proc", "proc", "/proc")
        seal(lab)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for listener in listeners:
            descriptor, port = map(int, listener.split(":"))
            threading.Thread(target=publish, args=(socket.socket(fileno=descriptor), port)).start()
        os.chdir("/")
        lab.write("run/sealed", "")
        threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
