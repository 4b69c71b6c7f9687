"""Addresses and routes. The lab's own namespace is the router between the nodes."""

from .state import NODES, Lab

ROUTER = "10.200.0.1"
SERVICE_RANGE = "10.96.0.0/16"
API_SERVICE = "10.96.0.1"
NODE_RANGE = "10.200.0.0/16"
POD_RANGE = "10.244.0.0/16"
# Servers on the router that are also published on the machine's loopback.
PORTS = {"api": 6443, "s3": 8333, "s3-tls": 8334, "azurite": 10000}
TLS_SERVERS = ("api", "s3-tls")


def node_address(node: str) -> str:
    return f"10.200.{NODES.index(node) + 1}.2"


def pod_range(node: str) -> str:
    return f"10.244.{NODES.index(node) + 1}.0/24"


def set_up_router(lab: Lab) -> None:
    _script(
        lab,
        f"""
        echo 1 >/proc/sys/net/ipv4/ip_forward
        ip link set lo up
        ip link add router type bridge
        ip address add {ROUTER}/32 dev router
        ip link set router up
        ip route add {SERVICE_RANGE} dev router src {ROUTER}
        """,
    )


def connect(lab: Lab, node: str, node_pid: str) -> None:
    """Link a node to the router. Neither gets a default route."""
    gateway = f"10.200.{NODES.index(node) + 1}.1"
    address, pods = node_address(node), pod_range(node)
    # A reply between two pods of one node would bypass the router, which must undo its DNAT.
    _script(
        lab,
        f"""
        ip link add {node} type veth peer name eth0 netns {node_pid}
        ip address add {gateway}/30 dev {node}
        ip link set {node} up
        ip route add {pods} via {address}
        echo 0 >/proc/sys/net/ipv4/conf/all/send_redirects
        echo 0 >/proc/sys/net/ipv4/conf/{node}/send_redirects
        iptables --wait -t nat -A POSTROUTING -s {pods} -d {pods} -j MASQUERADE
        """,
    )
    _script(
        lab,
        f"""
        echo 1 >/proc/sys/net/ipv4/ip_forward
        ip link set lo up
        ip address add {address}/30 dev eth0
        ip link set eth0 up
        for range in {SERVICE_RANGE} {NODE_RANGE} {POD_RANGE}; do
            ip route add $range via {gateway}
        done
        """,
        node,
    )


def _script(lab: Lab, text: str, node: str | None = None) -> None:
    lab.run("sh", "-e", stdin=text, node=node)
