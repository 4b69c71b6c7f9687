"""Stands in for running members: each holds what the members' Secret held when it started."""

from itertools import product

from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.x509 import read_tls_files
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls import mounted_secrets


class Members:
    def __init__(self, db, monkeypatch):
        self.db, self.rolls = db, 0
        db.start_members()
        self.loaded = db.credentials()
        monkeypatch.setattr(mounted_secrets, "is_rolled_out", self._is_rolled_out)

    def check(self):
        """A member that restarted now would be let in."""
        held = (self.loaded, self.db.credentials())
        assert all(one.can_talk_to(other) for one, other in product(held, repeat=2))

    def settle(self, between=lambda: None):
        """Passes, with a rolling restart only when they get no further without one."""
        for _ in range(30):
            report = self.db.run("tls")
            self.check()
            between()
            self.check()
            assert not report.blocked
            if not report.due and self.loaded != self.db.credentials():
                self.loaded, self.rolls = self.db.credentials(), self.rolls + 1
            elif report.settled:
                return report
        raise AssertionError(f"not settled: {report}")

    def _is_rolled_out(self, ctx, component):
        secret = ctx.get(kinds.SECRET, "db-ssl-internal")
        return read_tls_files(secret) == self.loaded
