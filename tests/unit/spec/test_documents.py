import json
import subprocess
import sys
import time
from datetime import datetime

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from ansible_collections.pxc.k8s.plugins.module_utils._spec.documents import load_documents

from tests.support.resources import ROOT, cluster_resource

DEMO = (ROOT / "examples/demo.yaml").read_text()
OBJECTS = list(yaml.safe_load_all(DEMO))
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content, name="cr.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_documents(name)

    return load


def edited(old, new):
    assert old in DEMO
    return DEMO.replace(old, new)


def exported(obj):
    added = {
        "uid": "1",
        "resourceVersion": "2",
        "generation": 3,
        "creationTimestamp": "2025-01-01T00:00:00Z",
        "managedFields": [{"manager": "kubectl"}],
        "ownerReferences": [{"uid": "4"}],
        "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "{}"},
    }
    return obj | {"metadata": obj["metadata"] | added, "status": {"state": "ready"}}


def as_list(objects):
    return {"apiVersion": "v1", "kind": "List", "items": objects}


SAVED = {
    "crlf.yaml": DEMO.replace("\n", "\r\n"),
    "bom.yaml": "\ufeff" + DEMO,
    "utf16.yaml": DEMO.encode("utf-16"),
    "tabs.yaml": edited("spec:\n", "spec:\t# a\ttab\n#\tanother\n"),
    "tab-before-comment.yaml": edited("spec:\n", "spec:\n\t# indented by an editor\n"),
    "empty-documents.yaml": f"---\n# nothing\n---\n{DEMO}\n---\n",
    "list.json": "\ufeff" + json.dumps(as_list(OBJECTS), indent="\t"),
    "json.yaml": json.dumps(OBJECTS),
    "export.yaml": yaml.safe_dump(as_list([exported(obj) for obj in OBJECTS])),
    "float.yaml": edited("crVersion: 1.19.0", "crVersion: 1.19"),
}


@pytest.mark.parametrize("name", [name for name in SAVED if name != "tab-before-comment.yaml"])
def test_the_demo_as_people_save_it(load, name):
    assert load(SAVED[name], name) == OBJECTS


def test_a_tab_before_a_comment_is_named(load):
    with pytest.raises(PxcError, match=r"line \d+, column 1: .*tab"):
        load(SAVED["tab-before-comment.yaml"])


def test_a_fraction_of_a_core(load):
    fraction, text = (load(edited("cpu: 50m", f"cpu: {cpu}"))[0] for cpu in ("0.5", "500m"))
    assert parse_cluster(fraction) == parse_cluster(text)


def test_an_unquoted_version_keeps_its_zero(load):
    with pytest.raises(PxcError, match=r"1\.20\.0 is newer"):
        parse_cluster(load(edited("crVersion: 1.19.0", "crVersion: 1.20"))[0])


def test_text_stays_text(load):
    values = "{day: 2025-01-01, time: 2025-01-01 10:00:00, clock: 12:30, sign: =, 80: a, on: b}"
    assert load(f"{SECRET}stringData: {values}")[0]["stringData"] == {
        "day": "2025-01-01",
        "time": "2025-01-01 10:00:00",
        "clock": "12:30",
        "sign": "=",
        "80": "a",
        "on": "b",
    }


def test_merged_keys_may_be_overridden_and_share_nothing(load):
    (obj,) = load(f"{SECRET}a: &a {{x: [1], y: 1}}\nb: &b {{<<: *a, y: 2}}\nc: {{<<: *b}}")
    assert obj["c"] == obj["b"] == {"x": [1], "y": 2}
    assert obj["a"]["x"] is not obj["b"]["x"]


def test_paths_and_objects_mix(load):
    load(DEMO)
    given = exported(cluster_resource({"extensions.caRotation": datetime(2025, 1, 1)}))
    expected = cluster_resource({"extensions.caRotation": "2025-01-01 00:00:00"})
    assert load_documents(["cr.yaml", given]) == [*OBJECTS, expected]
    assert "status" in given


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no Kubernetes object"),
        ("hunter2", "no apiVersion"),
        ("apiVersion: v1\nkind: Secret\nstringData: {a: hunter2}", "no metadata.name"),
        (SECRET + 'stringData: {a: "hunter2', "not valid YAML at line"),
        (SECRET + "stringData:\n\ta: hunter2", "line 5, column 1.*tab"),
        (SECRET + "stringData:\n  a: !hunter2", "in quotes"),
        (SECRET + "stringData:\n  a: *hunter2", "undefined alias"),
        (SECRET + "stringData:\n  a: {{ hunter2 }}", "unquoted braces"),
        (SECRET + "stringData:\n  a: !!int hunter2", "does not fit its type"),
        (SECRET + "stringData:\n  a: !!timestamp hunter2", "not valid YAML"),
        (SECRET + "stringData:\n  a: hunter2\n  a: hunter2", "repeats the key 'a' at line 6"),
        (SECRET + "stringData: {a: 0123}", "stringData.a is not text"),
        (SECRET + "data: {a: hunter2!}", "data.a is not base64"),
        (SECRET + "a: .nan", "JSON cannot express"),
        (SECRET.encode() + b"a: hunter2\xff", "not UTF-8"),
        ("$ANSIBLE_VAULT;1.1;AES256\n3132", "is encrypted"),
    ],
)
def test_a_broken_file_is_explained_without_its_values(load, content, message):
    with pytest.raises(PxcError, match=rf"cr\.yaml .*{message}") as refusal:
        load(content)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": hunter2}', "line 1, column 7"),
        ('{"a": 1, "a": 2}', "repeats"),
        ("[" * 10**5, "deeper"),
    ],
    ids=["syntax", "repeat", "depth"],
)
def test_broken_json(load, content, message):
    with pytest.raises(PxcError, match=message):
        load(content, "cr.json")


def test_a_missing_file_is_named_in_full(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PxcError, match=f"{tmp_path}/absent.yaml cannot be read: No such file"):
        load_documents("absent.yaml")


def test_yaml_text_is_not_echoed_as_a_path():
    with pytest.raises(PxcError, match="The given definition is not valid YAML") as refusal:
        load_documents(SECRET + "stringData: {a: hunter2")
    assert "hunter2" not in str(refusal.value)


def doubling(entry):
    levels = (f"a{n}: &a{n} {entry.replace('PREVIOUS', f'*a{n - 1}')}" for n in range(1, 50))
    return "\n".join(["a0: &a0 {x: 1}", *levels])


EXCESSIVE = {
    "size": ("#" * 9 * 2**20, "8 MiB"),
    "aliased text": (f"a: &a {'x' * 2**20}\nb: [{'*a,' * 1000}]", "8 MiB"),
    "values": (f"[{'1,' * 10**6}]", "100,000 values"),
    "aliases": (doubling("[PREVIOUS, PREVIOUS]"), "100,000 values"),
    "merges": (doubling("{<<: [PREVIOUS, PREVIOUS]}"), "100,000 values"),
    "nesting": ("- " * 10**6, "64 levels"),
    "brackets": ("[" * 10**6, "nest"),
    "cycle": ("a: &a [*a]", "64 levels"),
}


@pytest.mark.parametrize("case", EXCESSIVE)
def test_excess_is_refused_quickly(load, case):
    content, message = EXCESSIVE[case]
    started = time.process_time()
    with pytest.raises(PxcError, match=message):
        load(content)
    assert time.process_time() - started < 5


def test_files_are_read_without_libyaml(tmp_path):
    (tmp_path / "good.yaml").write_text("apiVersion: v1\nkind: A\nmetadata: {name: a}\n")
    (tmp_path / "bad.yaml").write_text("password: *hunter2\n")
    program = f"""
import sys
sys.modules["yaml._yaml"] = None
from {load_documents.__module__} import load_documents
import yaml
assert not yaml.__with_libyaml__
print(load_documents("good.yaml")[0]["kind"])
load_documents("bad.yaml")
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.stdout == "A\n"
    assert "is not valid YAML at line 1" in done.stderr
    assert "hunter2" not in done.stderr
