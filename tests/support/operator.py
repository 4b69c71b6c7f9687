"""The operator as a pod in the lab, serving only a test's own namespaces."""

from contextlib import contextmanager

import yaml

from lab import images
from lab.shell import wait_until
from tests.support.cluster import run_playbook
from tests.support.lab import fresh_namespace

NAME = "pxc-k8s-operator"
NOWHERE = {"pxc.k8s/no-such-node": "true"}


def run_installer(namespace, *options, fails=False, **settings):
    variables = {f"pxc_operator_{name}": value for name, value in settings.items()}
    return run_playbook(
        "operator", *options, fails=fails, pxc_operator_namespace=namespace, **variables
    )


class LabOperator:
    def __init__(self, kubectl, namespace, watch):
        self.kubectl, self.namespace, self.watch = kubectl, namespace, watch

    def install(self, *options, **settings):
        return run_installer(self.namespace, *options, **{"watch": self.watch} | settings)

    def pods(self):
        selector = f"--selector=app.kubernetes.io/name={NAME}"
        return self.kubectl.json("get", "pods", selector, "-n", self.namespace)["items"]

    def log(self, container):
        return self.kubectl("logs", f"deployment/{NAME}", "-c", container, "-n", self.namespace)

    def runs(self):
        return self.log("runtime").count("Ansible Debug Result")

    def check_logs(self):
        """A right that is missing, or a crash, that a later attempt has covered up."""
        for container in ("runtime", "watcher"):
            lines = self.log(container).splitlines()
            refused = [x for x in lines if "forbidden" in x and "being terminated" not in x]
            assert not refused
            assert not [line for line in lines if "Traceback" in line]

    def kill(self):
        self.check_logs()
        [pod] = self.pods()
        self.kubectl("delete", "pod", pod["metadata"]["name"], "-n", self.namespace, "--now")


@contextmanager
def lab_operator(lab, watch):
    """Not yet installed. Its namespace admits only pods of the restricted level."""
    images.load(lab, images.OPERATOR)
    with fresh_namespace(lab.kubectl, "operator") as namespace:
        lab.kubectl(
            "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted"
        )
        operator = LabOperator(lab.kubectl, namespace, watch)
        try:
            yield operator
        finally:
            lab.kubectl("delete", "deployment", NAME, "-n", namespace, "--ignore-not-found")
            remove_policies(lab.kubectl, namespace)


def remove_policies(kubectl, *namespaces):
    """They are cluster-wide, so they do not go with the operator's namespace."""
    policies = "validatingadmissionpolicybindings,validatingadmissionpolicies"
    names = [f"{NAME}-{namespace}" for namespace in namespaces]
    kubectl("delete", policies, *names, "--ignore-not-found")


def apply(cluster):
    """What a user of the operator does in place of `deploy`."""
    documents = [
        document | {"metadata": document["metadata"] | {"namespace": cluster.namespace}}
        for document in (*cluster.others, cluster.resource)
    ]
    cluster.kubectl("apply", "--filename=-", stdin=yaml.safe_dump_all(documents))


def is_settled(resource, state="ready"):
    status = resource.get("status", {})
    conditions = {entry["type"]: entry["status"] for entry in status.get("conditions", [])}
    return (
        status.get("observedGeneration") == resource["metadata"]["generation"]
        and status.get("state") == state
        and conditions.get("Progressing") == "False"
    )


def await_settled(cluster, state="ready"):
    wait_until(
        lambda: is_settled(cluster.get("pxc", cluster.name), state),
        f"{cluster.name} to be {state}",
        timeout=400,
    )


def request(cluster, kind, name, **spec):
    """Applies a Backup or a Restore, and returns its status once it has ended."""
    cluster.kubectl.apply(
        {
            "apiVersion": "pxc.percona.com/v1",
            "kind": f"PerconaXtraDBCluster{kind}",
            "metadata": {"name": name, "namespace": cluster.namespace},
            "spec": {"pxcCluster": cluster.name, **spec},
        }
    )

    def ended():
        status = cluster.get(f"pxc-{kind.lower()}", name).get("status", {})
        return status if status.get("state") in ("Succeeded", "Failed") else None

    return wait_until(ended, f"{kind} {name} to end", timeout=400)
