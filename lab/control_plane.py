"""The Kubernetes servers that run on the router."""

from .network import PORTS, ROUTER, SERVICE_RANGE
from .pki import KUBECONFIG, PKI
from .processes import await_server, start_server
from .state import INSIDE, NODES, Lab

COREFILE = f"""
cluster.local in-addr.arpa ip6.arpa {{
    bind {ROUTER}
    errors
    kubernetes {{
        kubeconfig {KUBECONFIG} lab
        pods insecure
        ttl 1
    }}
}}
. {{
    bind {ROUTER}
    template ANY ANY {{
        rcode NXDOMAIN
    }}
}}
"""


def start_api_server(lab: Lab) -> None:
    start_server(lab, "etcd", "etcd", f"--data-dir={INSIDE}/etcd", "--unsafe-no-fsync")
    start_server(
        lab,
        "kube-apiserver",
        "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        f"--bind-address={ROUTER}",
        f"--advertise-address={ROUTER}",
        f"--secure-port={PORTS['api']}",
        f"--service-cluster-ip-range={SERVICE_RANGE}",
        "--authorization-mode=RBAC",
        # As strict as OpenShift about who may set an owner.
        "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
        "--allow-privileged",
        f"--client-ca-file={PKI}/ca.crt",
        f"--tls-cert-file={PKI}/server.crt",
        f"--tls-private-key-file={PKI}/server.key",
        f"--kubelet-client-certificate={PKI}/admin.crt",
        f"--kubelet-client-key={PKI}/admin.key",
        "--kubelet-preferred-address-types=InternalIP",
        "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
        f"--service-account-key-file={PKI}/service-accounts.key",
        f"--service-account-signing-key-file={PKI}/service-accounts.key",
    )
    await_server(lab, "kube-apiserver", lambda: lab.kubectl("get", "--raw=/readyz"))


def start_controllers(lab: Lab) -> None:
    common = (f"--kubeconfig={KUBECONFIG}", "--leader-elect=false", "--secure-port=0")
    start_server(lab, "kube-scheduler", "kube-scheduler", *common)
    start_server(
        lab,
        "kube-controller-manager",
        "kube-controller-manager",
        *common,
        f"--root-ca-file={PKI}/ca.crt",
        f"--service-account-private-key-file={PKI}/service-accounts.key",
        f"--flex-volume-plugin-dir={INSIDE}/volume-plugins",
    )
    start_server(lab, "coredns", "coredns", f"-conf={lab.write('Corefile', COREFILE)}")
    await_server(
        lab, "kube-controller-manager", lambda: lab.kubectl("get", "serviceaccount", "default")
    )


def start_service_proxy(lab: Lab) -> None:
    """One kube-proxy serves all nodes, since they route the Service range to the router."""
    start_server(
        lab,
        "kube-proxy",
        "kube-proxy",
        f"--kubeconfig={KUBECONFIG}",
        f"--hostname-override={NODES[0]}",
        "--proxy-mode=iptables",
        f"--nodeport-addresses={ROUTER}/32",
        "--oom-score-adj=0",
        # Zero leaves the machine's connection tracking as it is.
        "--conntrack-max-per-core=0",
        "--conntrack-tcp-timeout-established=0",
        "--conntrack-tcp-timeout-close-wait=0",
    )
    await_server(lab, "kube-proxy", lambda: "default/kubernetes" in lab.run("iptables-save"))
