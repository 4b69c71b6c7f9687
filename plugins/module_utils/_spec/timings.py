"""Default timings of probes and proxy checks.

`fast` looks more often than Percona's operator and so notices sooner that a pod is ready or has
failed. It never restarts a pod sooner: liveness probes are the same in both.
"""

from __future__ import annotations

from typing import NamedTuple

from .._base.objects import Object
from .extensions import Timings


class ProbeTiming(NamedTuple):
    delay: int
    timeout: int
    # 0 leaves the period to Kubernetes, which takes 10 s.
    period: int
    failures: int

    def under(self, given: Object, delay: int | None) -> Object:
        """The probe with these timings wherever it gives none. As in Go, 0 means not given."""
        defaults = {
            "initialDelaySeconds": self.delay,
            "timeoutSeconds": self.timeout,
            "periodSeconds": self.period,
            "failureThreshold": self.failures,
            "successThreshold": 1,
        }
        probe = defaults | {key: value for key, value in given.items() if value}
        if delay is not None:
            probe["initialDelaySeconds"] = delay
        return {key: value for key, value in probe.items() if value}


LIVENESS = {"pxc": ProbeTiming(300, 5, 0, 3), "haproxy": ProbeTiming(60, 5, 30, 4)}

READINESS: dict[Timings, dict[str, ProbeTiming]] = {
    "percona": {"pxc": ProbeTiming(15, 15, 30, 5), "haproxy": ProbeTiming(15, 1, 5, 3)},
    # A member that refuses is unready after 10 s, which outlasts Galera's 6 s stall on losing
    # a peer; one that only hangs gets 5 timeouts of 15 s. A proxy gets Percona's 15 s or more.
    "fast": {"pxc": ProbeTiming(0, 15, 2, 5), "haproxy": ProbeTiming(0, 3, 4, 4)},
}

FAST_CHECK_INTERVAL_MS = 1000
