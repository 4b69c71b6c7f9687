"""Rendering in the test's own process, and Percona's conformance cases where they are present."""

from pathlib import Path

from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import describe
from ansible_collections.pxc.k8s.plugins.module_utils._engine.render import render
from ansible_collections.pxc.k8s.plugins.module_utils._spec.bundle import sort_documents
from ansible_collections.pxc.k8s.plugins.module_utils._spec.documents import load_documents

from tests.support.resources import CLAIM, CONFORMANCE, cluster_resource

PROXYSQL = {"haproxy.enabled": False, "proxysql": {"enabled": True, "size": 2, "volumeSpec": CLAIM}}


def rendered(*documents, **options):
    return rendering(*documents, **options).objects


def rendering(*documents, namespace=None, cert_manager=False):
    """Takes objects and paths."""
    sources = [str(entry) if isinstance(entry, Path) else entry for entry in documents]
    bundle = sort_documents(load_documents(sources), namespace, lambda: "default")
    return render(bundle, cert_manager=cert_manager)


def objects_with(fields=None, *given):
    """The objects of the small cluster `db` with these fields, by "Kind name"."""
    objects = rendered(cluster_resource(fields), *given, namespace="shop")
    return {describe(obj): obj for obj in objects}


def conformance_cases():
    return sorted(path.parent for path in CONFORMANCE.glob("*/*/cr.yaml"))


def rendered_case(case, namespace):
    """With Percona's timings and cert-manager, as the expected objects were made."""
    documents = load_documents([str(path) for path in sorted(case.glob("*.yaml"))])
    for document in documents:
        if document["kind"] == "PerconaXtraDBCluster":
            document["spec"]["extensions"] = {"timings": "percona"}
    return rendered(*documents, namespace=namespace, cert_manager=True)
