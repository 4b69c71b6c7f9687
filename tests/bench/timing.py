"""Running commands side by side, and printing ratios with their spread."""

import os
import statistics
import subprocess
import time
from typing import NamedTuple

import yaml

from tests.support.cluster import ANSIBLE_PLAYBOOK

ROUNDS = 7


class Sample(NamedTuple):
    seconds: float
    megabytes: float


def timed(command, env=None):
    """The memory is the peak of the largest process."""
    start = time.monotonic()
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=env
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output.decode()[-3000:]
    return Sample(time.monotonic() - start, usage.ru_maxrss / 1024)


def seconds(job):
    start = time.monotonic()
    job()
    return time.monotonic() - start


def in_turn(*commands, rounds=ROUNDS):
    """Each command's times. Taking turns spreads the machine's moods over all of them."""
    return list(zip(*([timed(c).seconds for c in commands] for _ in range(rounds)), strict=True))


def play(folder, name, tasks):
    path = folder / f"{name}.yml"
    path.write_text(yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    return [ANSIBLE_PLAYBOOK, path]


def empty_playbook(folder):
    return play(folder, "empty", [])


def show(title, value, goal=""):
    print(f"{title:<58} {value}" + (f"   [goal: {goal}]" if goal else ""), flush=True)


def show_times(title, times):
    show(title, f"{statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")


def show_ratio(title, above, below, goal=""):
    ratios = [a / b for a, b in zip(above, below, strict=True)]
    medians = f"{statistics.median(above):.2f} s / {statistics.median(below):.2f} s"
    spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
    show(title, f"{statistics.median(ratios):.1f}x ({spread}) = {medians}", goal)
