"""Takes the place of kube/auth.py in a schedule's pod: the pod's own service account."""

from __future__ import annotations

import os
from pathlib import Path

_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


class Access:
    in_cluster = True
    ca_file = _ACCOUNT / "ca.crt"

    def __init__(self, *_options: object) -> None:
        self.host = os.environ["KUBERNETES_SERVICE_HOST"]
        self.port = int(os.environ["KUBERNETES_SERVICE_PORT"])
        self.namespace = (_ACCOUNT / "namespace").read_text().strip()

    def token(self) -> str:
        """Read each time, as the kubelet replaces it within the hour."""
        return (_ACCOUNT / "token").read_text().strip()
