"""An API server of a test's own, for what would disturb all users of the lab's. It runs no pods."""

import socket
import subprocess
from contextlib import ExitStack, contextmanager

import yaml

from lab.shell import run, wait_until


def _free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


@contextmanager
def _server(folder, program, *options):
    with (
        (folder / f"{program.name}.log").open("w") as log,
        subprocess.Popen([program, *options], stdout=log, stderr=log) as process,
    ):
        try:
            yield
        finally:
            process.kill()


@contextmanager
def own_api_server(lab, folder):
    """Gives its kubeconfig. It uses the lab's programs and certificates."""
    programs, pki, kubeconfig = lab.folder / "bin", lab.folder / "pki", folder / "kubeconfig"
    store, peer, api = (f"127.0.0.1:{port}" for port in _free_ports(3))
    config = yaml.safe_load(lab.kubeconfig.read_text())
    config["clusters"][0]["cluster"]["server"] = f"https://{api}"
    kubeconfig.write_text(yaml.safe_dump(config))
    with (
        _server(
            folder,
            programs / "etcd",
            f"--data-dir={folder}/etcd",
            "--unsafe-no-fsync",
            f"--listen-client-urls=http://{store}",
            f"--advertise-client-urls=http://{store}",
            f"--listen-peer-urls=http://{peer}",
        ),
        _server(
            folder,
            programs / "kube-apiserver",
            f"--etcd-servers=http://{store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={api.partition(':')[2]}",
            "--service-cluster-ip-range=10.96.0.0/24",
            f"--client-ca-file={pki}/ca.crt",
            f"--tls-cert-file={pki}/server.crt",
            f"--tls-private-key-file={pki}/server.key",
            "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
            f"--service-account-key-file={pki}/service-accounts.key",
            f"--service-account-signing-key-file={pki}/service-accounts.key",
        ),
    ):
        ask = (programs / "kubectl", f"--kubeconfig={kubeconfig}", "get", "--raw=/readyz")
        wait_until(lambda: run(*ask), f"the API server, see {folder}")
        yield kubeconfig
