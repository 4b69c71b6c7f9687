"""The troubleshooting page, from the enumeration of reasons."""

from __future__ import annotations

from ansible_collections.pxc.k8s.plugins.module_utils._base.reasons import Reason, Topic

from .markdown import notice, table

_OPENING = """# Troubleshooting

`deploy` fails as soon as it is plain that the cluster cannot go on, and names the cause. Its reason
stands in the `Degraded` condition and in an event (`kubectl describe pxc`). Find it below. After a
fix, run `deploy` again.

A run that times out has lost nothing. Its last `waiting:` line says what it waited for.
"""


def page() -> str:
    parts = [notice("_base/reasons.py"), _OPENING]
    for topic in Topic:
        heading, link = topic.value
        rows = [[f"`{r}`", r.meaning, r.next_step] for r in Reason if r.topic is topic]
        parts.append(table(f"[{heading}]({link})", ["Reason", "Meaning", "Next step"], rows))
    return "\n".join(parts)
