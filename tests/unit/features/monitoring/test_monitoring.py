import pytest

from tests.support.rendering import rendered
from tests.support.resources import cluster_resource


def objects(**monitoring):
    found = rendered(cluster_resource({"extensions.monitoring": monitoring}))
    return {(obj["kind"], obj["metadata"]["name"]): obj for obj in found}


def selects(selector, metadata):
    return selector.items() <= metadata["labels"].items()


@pytest.mark.parametrize("kind", ["ServiceMonitor", "PodMonitor"])
def test_the_monitor_leads_to_the_exporters_port(kind):
    found = objects(enabled=True, monitor=kind, labels={"release": "prometheus"})
    pod = found["StatefulSet", "db-pxc"]["spec"]["template"]
    (exporter,) = [each for each in pod["spec"]["containers"] if each["name"] == "mysqld-exporter"]
    service, monitor = found["Service", "db-pxc-metrics"], found[kind, "db-pxc-metrics"]
    target, endpoints = (
        (pod, "podMetricsEndpoints") if kind == "PodMonitor" else (service, "endpoints")
    )

    assert selects(service["spec"]["selector"], pod["metadata"])
    assert selects(monitor["spec"]["selector"]["matchLabels"], target["metadata"])
    (port,) = service["spec"]["ports"]
    assert monitor["spec"][endpoints] == [{"port": port["name"]}]
    assert port["name"] == port["targetPort"] == exporter["ports"][0]["name"]
    for obj in (monitor, found["PrometheusRule", "db-pxc"]):
        assert obj["metadata"]["labels"]["release"] == "prometheus"


def test_the_toolbox_changes_nothing_else_and_gets_no_traffic():
    plain, found = objects(), objects(toolbox={"enabled": True})
    pod = found.pop(("Deployment", "db-toolbox"))["spec"]["template"]
    del found["ConfigMap", "db-toolbox"]
    assert found == plain
    services = [obj for (kind, _), obj in objects(enabled=True).items() if kind == "Service"]
    assert not any(selects(service["spec"]["selector"], pod["metadata"]) for service in services)
