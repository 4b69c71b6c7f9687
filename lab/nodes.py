"""A node: nested namespaces with a containerd and a kubelet of their own."""

from typing import Any

from . import network
from .pki import KUBECONFIG, PKI
from .processes import await_server, start_server
from .state import INSIDE, Lab

SANDBOX_IMAGE = "pxc-k8s/sandbox:0.2.0"

# The node's first process. Until /proc is mounted anew, it tells the ID that the lab knows.
# The kubelet overwrites the listed sysctls, which belong to the whole machine.
BOOT = f"""
read -r pid rest </proc/self/stat
mount -t proc proc /proc
for sysctl in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops \\
        kernel/keys/root_maxkeys kernel/keys/root_maxbytes; do
    copy={INSIDE}/nodes/$1/$(basename $sysctl)
    cat /proc/sys/$sysctl >$copy
    mount --bind $copy /proc/sys/$sysctl
done
for folder in lib log; do
    mkdir -p {INSIDE}/nodes/$1/$folder
    mount --bind {INSIDE}/nodes/$1/$folder /var/$folder
done
mount --mkdir -t tmpfs tmpfs /run/containerd
mount --mkdir -t tmpfs tmpfs /run/netns
mount --make-rshared /
echo $1 >/proc/sys/kernel/hostname
echo $pid >{INSIDE}/run/$1.pid
exec env --ignore-signal=CHLD sleep infinity
"""

CONTAINERD = f"""
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{SANDBOX_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true
cni = {{ bin_dir = "/usr/lib/cni", conf_dir = "/var/lib/cni/conf" }}
"""


def boot(lab: Lab, node: str) -> None:
    lab.write(f"nodes/{node}/lib/cni/conf/pods.conflist", _pod_network(node))
    # As a slave, the node sees the volumes that the provisioner mounts later.
    unshare = ("unshare", "--net", "--mount", "--pid", "--uts", "--fork", "--propagation=slave")
    start_server(lab, node, *unshare, "sh", "-ec", BOOT, "sh", node)
    pid_file = lab.folder / f"run/{node}.pid"
    await_server(lab, node, pid_file.read_text, timeout=30)
    network.connect(lab, node, pid_file.read_text().strip())


def start_containerd(lab: Lab, node: str) -> None:
    config = lab.write(f"nodes/{node}/containerd.toml", CONTAINERD)
    start_server(lab, f"{node}-containerd", "containerd", f"--config={config}", node=node)
    await_server(lab, f"{node}-containerd", lambda: ctr(lab, node, "version"))


def start_kubelet(lab: Lab, node: str) -> None:
    start_server(
        lab,
        f"{node}-kubelet",
        "kubelet",
        f"--config={lab.write(f'nodes/{node}/kubelet.json', _kubelet_config(node))}",
        f"--kubeconfig={KUBECONFIG}",
        f"--node-ip={network.node_address(node)}",
        f"--node-labels=topology.kubernetes.io/zone=zone-{node.removeprefix('node-')}",
        node=node,
    )
    is_ready = ("wait", f"node/{node}", "--for=condition=Ready", "--timeout=10s")
    await_server(lab, f"{node}-kubelet", lambda: lab.kubectl(*is_ready))


def ctr(lab: Lab, node: str, *args: str) -> str:
    return lab.run("ctr", "--namespace=k8s.io", *args, node=node)


def _pod_network(node: str) -> dict[str, Any]:
    addresses = {
        "type": "host-local",
        "subnet": network.pod_range(node),
        "routes": [{"dst": "0.0.0.0/0"}],
    }
    bridge = {"type": "bridge", "isGateway": True, "hairpinMode": True, "ipam": addresses}
    return {"cniVersion": "0.4.0", "name": "pods", "plugins": [bridge]}


def _kubelet_config(node: str) -> dict[str, Any]:
    return {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "authentication": {"x509": {"clientCAFile": f"{PKI}/ca.crt"}},
        "tlsCertFile": f"{PKI}/server.crt",
        "tlsPrivateKeyFile": f"{PKI}/server.key",
        "clusterDNS": [network.ROUTER],
        "clusterDomain": "cluster.local",
        "resolvConf": "",
        "cgroupDriver": "cgroupfs",
        "cgroupRoot": f"/{node}",
        "maxPods": 250,
        "volumePluginDir": "/var/lib/kubelet/volume-plugins",
        # The machine's memory, swap and disk are not the node's to manage.
        "featureGates": {"KubeletInUserNamespace": True},
        "oomScoreAdj": 0,
        "failSwapOn": False,
        "evictionHard": {"memory.available": "0%"},
        "imageGCHighThresholdPercent": 100,
    }
