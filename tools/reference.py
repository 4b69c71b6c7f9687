"""The reference pages, from the typed specs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ansible_collections.pxc.k8s.plugins.module_utils._spec import limits, timings, versions
from ansible_collections.pxc.k8s.plugins.module_utils._spec.backup import BackupSpec
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster_spec import ClusterSpec
from ansible_collections.pxc.k8s.plugins.module_utils._spec.descriptions import describe_field
from ansible_collections.pxc.k8s.plugins.module_utils._spec.restore import RestoreSpec
from ansible_collections.pxc.k8s.plugins.module_utils._spec.shapes import fields_of

from .markdown import notice, table

OWN_PAGE = ("pxc", "haproxy", "proxysql", "backup", "extensions")

INDEX = f"""# Resource reference

The three kinds of `pxc.percona.com/v1`. `kubectl explain pxc.spec` shows the same text.

| Page | Fields |
|---|---|
| [Cluster](reference/cluster.md) | `spec` of a PerconaXtraDBCluster: users, TLS, PMM, logs |
| [Members](reference/pxc.md) | `spec.pxc` |
| [HAProxy](reference/haproxy.md) | `spec.haproxy` |
| [ProxySQL](reference/proxysql.md) | `spec.proxysql` |
| [Backup settings](reference/backup.md) | `spec.backup` |
| [Extensions](reference/extensions.md) | `spec.extensions`: the settings of this collection |
| [Backup and Restore](reference/backup-and-restore.md) | `spec` of the other two kinds |
| [Stored state](reference/state.md) | `status.extensions`, and the other records |

## Validation

A resource is checked before anything is written, and all its problems are listed with their paths:

```text
PerconaXtraDBCluster demo is invalid:
- spec.pxc.resources.requets: unknown field; did you mean requests?
- spec.haproxy.size: must be at least 2, unless spec.unsafeFlags.proxySize is set
```

- A field that Percona's operator accepts and ignores is refused, with what to write instead. Each
  page lists those fields at its end. So is a field that needs a newer `crVersion` than yours.
- `null` and empty text mean that a field is not given. A field with no stated default is false, 0
  or empty.
- A cluster's name has at most 22 characters.
- A schedule is five cron fields or a word such as `@daily`, optionally after `CRON_TZ=<zone>`.
  `@every` is refused.
- kubectl refuses an unknown field at once. Inside a Kubernetes type, such as `resources`, the field
  is stored and the next pass reports it.

## Files

YAML may have several documents, anchors, a byte order mark and CRLF line ends. A file named
`*.json` is read as JSON. A `kind: List` and the output of `kubectl get` work: status and the
server's metadata are dropped. A repeated key is an error.

| Limit for one file or variable | |
|---|---|
| Size | {limits.MAX_BYTES // 1024**2} MiB |
| Keys and values, counting each use of an alias | {limits.MAX_VALUES:,} |
| Nesting | {limits.MAX_DEPTH} levels |
"""


def pages() -> dict[str, str]:
    """The text of each page, by its path."""
    cluster = fields_of(ClusterSpec)
    texts = {
        "reference": [INDEX, *_timings(), *_versions()],
        "reference/cluster": [
            "# PerconaXtraDBCluster\n",
            *_sections(ClusterSpec, "spec", OWN_PAGE),
        ],
        "reference/backup-and-restore": [
            "# PerconaXtraDBClusterBackup and PerconaXtraDBClusterRestore\n",
            *_sections(BackupSpec, "Backup.spec"),
            *_sections(RestoreSpec, "Restore.spec"),
        ],
    }
    for name in OWN_PAGE:
        title = f"# spec.{name}\n\n{cluster[name].setting.about}\n"
        texts[f"reference/{name}"] = [title, *_sections(cluster[name].shape.node, f"spec.{name}")]
    return {
        f"docs/{path}.md": "\n".join([notice("_spec/"), *parts]) for path, parts in texts.items()
    }


def _sections(root: Any, root_path: str, elsewhere: tuple[str, ...] = ()) -> Iterator[str]:
    refused = []
    pending = [(root_path, root)]
    while pending:
        path, node = pending.pop(0)
        rows = []
        for name, field in fields_of(node).items():
            rows.append([f"`{name}`", _type(field.shape), describe_field(field)])
            inner = field.shape.item or field.shape
            if inner.node and not (node is root and name in elsewhere):
                step = {"array": "[]", "map": ".*"}.get(field.shape.kind, "")
                pending.append((f"{path}.{name}{step}", inner.node))
        refused += [[f"`{path}.{name}`", why.reason] for name, why in node.unsupported.items()]
        yield table(f"`{path}`", ["Field", "Type", "Meaning"], rows)
    if refused:
        yield table("Refused fields", ["Field", "Because it"], refused)


def _type(shape: Any) -> str:
    if shape.format:
        return str(shape.format.name)
    if shape.item:
        return f"{'list' if shape.kind == 'array' else 'map'} of {_type(shape.item)}"
    if shape.embedded:
        return f"Kubernetes {shape.embedded}"
    return "object" if shape.node else str(shape.kind)


def _timings() -> Iterator[str]:
    probes = [
        (f"{component} readiness", f"`{name}`", timing)
        for name, components in timings.READINESS.items()
        for component, timing in components.items()
    ] + [(f"{component} liveness", "both", each) for component, each in timings.LIVENESS.items()]
    yield table(
        "Default probes",
        ["Probe", "`extensions.timings`", "Delay (s)", "Timeout (s)", "Period (s)", "Failures"],
        [
            [probe, name, timing.delay, timing.timeout, timing.period or 10, timing.failures]
            for probe, name, timing in sorted(probes)
        ],
    )


def _versions() -> Iterator[str]:
    yield table(
        "What crVersion changes",
        ["From", "Change"],
        [[feature.since, feature.about] for feature in versions.Feature],
    )
    minors = range(versions.OLDEST.minor, versions.NEWEST.minor + 1)
    yield table(
        "Default images",
        ["crVersion", *versions.Images._fields],
        [
            [version, *(f"`{image}`" for image in versions.default_images(version))]
            for version in (versions.Version(1, minor) for minor in minors)
        ],
    )
