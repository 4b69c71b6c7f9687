import pytest

from tests.support.cluster import LabCluster


@pytest.fixture(scope="module")
def cluster(request, kubectl, module_namespace, tmp_path_factory):
    """One running cluster for a test file: the demo, changed by the file's `SPEC`."""
    spec = getattr(request.module, "SPEC", {})
    running = LabCluster(kubectl, module_namespace, tmp_path_factory.mktemp("cluster"), spec)
    try:
        running.deploy()
        yield running
    finally:
        running.discard()


@pytest.fixture
def new_cluster(kubectl, namespace, tmp_path):
    """Makes clusters that are not deployed yet."""
    made = []

    def make(spec=None, name="demo"):
        made.append(LabCluster(kubectl, namespace, tmp_path, spec, name))
        return made[-1]

    yield make
    for cluster in made:
        cluster.discard()
