"""Running commands side by side, and printing ratios with their spread."""

import statistics
import subprocess
import sys
import time

import yaml

from tests.support.cluster import ANSIBLE_PLAYBOOK

ROUNDS = 7
_PEAK_OF_CHILD = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def run(command, env=None):
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=env, check=False
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def timed(command):
    return seconds(lambda: run(command))


def peak_megabytes(command, env):
    """Of the largest process. A child inherits its parent's peak, so a small one stands between."""
    return int(run([sys.executable, "-c", _PEAK_OF_CHILD, *command], env).split()[-1]) / 1024


def seconds(job):
    start = time.monotonic()
    job()
    return time.monotonic() - start


def in_turn(*commands, rounds=ROUNDS):
    """Each command's times. Taking turns spreads the machine's moods over all of them."""
    return list(zip(*([timed(c) for c in commands] for _ in range(rounds)), strict=True))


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
