"""Keeping clients that bypass the proxies from writing after the last binlog was uploaded."""

from __future__ import annotations

from functools import partial

from ..objects import is_ready, name_of, uid_of
from ..passes.context import Pass
from ..passes.database import running_pods, session
from ..sql import quiescence
from .restore_record import Run, save_run


def make_read_only(ctx: Pass, run: Run) -> None:
    """Unlike refusing queries, this lets the collector work."""
    serving = filter(is_ready, running_pods(ctx, "pxc"))
    writable = [pod for pod in serving if session(ctx, pod).variable("read_only") == "OFF"]
    run.made_read_only = sorted({*run.made_read_only, *map(uid_of, writable)})
    save_run(ctx, run)
    for pod in writable:
        switch = partial(session(ctx, pod).query, "SET GLOBAL read_only = ON")
        ctx.act(f"made {name_of(pod)} read-only", switch)


def return_to_service(ctx: Pass, run: Run) -> None:
    """After a failure, for the members that were not stopped. A restart clears both settings."""
    for pod in filter(is_ready, running_pods(ctx, "pxc")):
        if run.silenced and quiescence.refuses_queries(session(ctx, pod)):
            accept = partial(quiescence.accept, session(ctx, pod))
            ctx.act(f"returned {name_of(pod)} to service", accept)
        if uid_of(pod) in run.made_read_only:
            switch = partial(session(ctx, pod).query, "SET GLOBAL read_only = OFF")
            ctx.act(f"made {name_of(pod)} writable", switch)
