"""Prints what happens in one sequence, step by step and pass by pass."""

import copy

from tests.simulation import steps
from tests.simulation.errors import Violation
from tests.simulation.sequence import world_after
from tests.simulation.volume import TABLES, saved_state


def tell(sequence):
    """Whether all invariants hold."""
    world = copy.deepcopy(world_after(sequence._replace(steps=())))
    world.on_pass = _print_pass
    try:
        for step in sequence.steps:
            print(f"\n== {step}")
            steps.take(world, step)
            print(f"   {_members(world)}")
        print("\n== faults stop")
        steps.calm(world)
    except Violation as violation:
        print(f"   {_members(world)}\n{violation}")
        return False
    return True


def _print_pass(world, report):
    print(f" - pass: {_members(world)}")
    for change in report.changes:
        print(f"     {change.text}")
    for kind in ("waiting", "blocked", "warnings"):
        for reason, message in getattr(report, kind):
            print(f"     {kind} {reason}: {message}")


def _members(world):
    return " | ".join(f"{ordinal}: {_member(world, ordinal)}" for ordinal in range(3))


def _member(world, ordinal):
    box, files = steps.box_of(world, ordinal), steps.files_of(world, ordinal) or {}
    doing = "no pod" if box is None else "stopped" if not box.is_running else "starts"
    if box and box.server:
        doing = box.server.state.name.lower()
    elif doing == "starts" and box.turn < len(box.containers) - 1:
        doing = box.containers[box.turn].name
    elif doing == "starts" and box.process.waiting:
        doing = "waits"
    if data := files.get(TABLES):
        doing += f" {data.uuid[:4]}:{data.seqno} rows={data.rows:b}"
    if state := saved_state(files):
        doing += f" saved={state.uuid[:4]}:{state.seqno}:{state.safe_to_bootstrap}"
    return doing
