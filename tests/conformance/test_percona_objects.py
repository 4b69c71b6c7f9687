"""The objects that Percona's operator made from the same resources, by the data's own script."""

import runpy

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._engine.yaml_stream import yaml_stream

from tests.support.rendering import CONFORMANCE, conformance_cases, rendered_case


def test_every_case_matches(tmp_path, capsys):
    if not CONFORMANCE.is_dir():
        with capsys.disabled():
            print(f"\nConformance did not run: {CONFORMANCE} is not there.")
        pytest.skip("the conformance data is not beside this checkout")
    cases = conformance_cases()
    for case in cases:
        stream = tmp_path / case.parent.name / f"{case.name}.yaml"
        stream.parent.mkdir(exist_ok=True)
        stream.write_text(yaml_stream(rendered_case(case, "namespace")))

    status = runpy.run_path(str(CONFORMANCE / "compare"))["main"](str(tmp_path))

    report = capsys.readouterr().out
    with capsys.disabled():
        print(f"\nConformance: {report.splitlines()[-1]}")
    assert cases
    assert status == 0, report
