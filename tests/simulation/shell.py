"""Runs the collection's own scripts with the real bash, on a scratch copy of a container's files.

A script gets a few file tools and nothing else: no signal, socket or path of it reaches this
machine. Each result is remembered by its inputs.
"""

import os
import re
import shutil
import subprocess
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.simulation.errors import Unmodelled

_TOOLS = (
    "awk bash cat cp cut dirname du find grep head ls mkdir mv rm rmdir sed sort stat tail "
    "timeout touch tr wc"
)
_PRELUDE = """enable -n kill
kill() { echo "$*" >"$ROOT/signal"; }
sleep() { : >"$ROOT/sleeping"; exit 0; }
sync() { :; }
date() { :; }
df() {
  [[ $* == *--output=avail* ]] && printf 'Avail\\n9000000\\n' ||
    printf 'Filesystem Blocks Used Available Capacity On\\ndisk 10000000 1000000 9000000 10%% /\\n'
}
command_not_found_handle() { echo "$1" >"$ROOT/unknown"; return 127; }
export -f kill sleep sync date df command_not_found_handle
"""
_PEER_PORT = re.compile(r"/dev/tcp/\S+/3306")
_ABSOLUTE = re.compile(r"""(?:^|(?<=[\s=<>"'(]))/(?!dev/null\b)[a-z][\w./-]*""")
_OPAQUE = "opaque "
# A file's time is part of the model only where a file of this suffix gives it.
MODIFIED = ".modified"


class Result(NamedTuple):
    code: int
    stdout: str
    stderr: str
    # The arguments of `kill`.
    signal: str
    # It reached a `sleep`, so it is to be run again later.
    sleeping: bool


def run(argv, mounts, env=(), *, peer_listens=False):
    """`mounts` maps a path to a volume's files, which are changed as the script changes them."""
    opaque, given = [], []
    for root, files in mounts.items():
        listed = []
        for path, content in sorted(files.items()):
            if content is not None and type(content) is not str:
                opaque.append(content)
                content = f"{_OPAQUE}{len(opaque) - 1}"
            listed.append((path, content))
        given.append((root, tuple(listed)))
    result, changed = _run(tuple(argv), tuple(given), tuple(env), peer_listens)
    for root, listed in changed:
        mounts[root].clear()
        for path, content in listed:
            is_opaque = content and content.startswith(_OPAQUE)
            mounts[root][path] = (
                opaque[int(content.removeprefix(_OPAQUE))] if is_opaque else content
            )
    return result


@lru_cache(maxsize=100_000)
def _run(argv, given, env, peer_listens):
    is_script = argv[0] in ("sh", "bash") and argv[1] == "-c"
    script, *arguments = argv[2:] if is_script else ('"$@"', "exec", *argv)
    with TemporaryDirectory(prefix="pxc-simulation-") as scratch:
        root, roots = Path(scratch), [mount for mount, _files in given]
        for mount, listed in given:
            _write(root / mount[1:], listed)
        if peer_listens:
            (root / "peer").touch()
        script = _moved(_PEER_PORT.sub("/peer", script), root, [*roots, "/peer"])
        variables = {name: _moved(value, root, [""]) for name, value in env}
        done = subprocess.run(
            ["bash", "-c", _PRELUDE + script, *(_moved(a, root, roots) for a in arguments)],
            env=variables | {"ROOT": scratch, "PATH": _tools().name},
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        if (root / "unknown").exists():
            raise Unmodelled(f"the program {(root / 'unknown').read_text()} in {argv}")
        signal = (root / "signal").read_text().strip() if (root / "signal").exists() else ""
        output = (text.replace(scratch, "") for text in (done.stdout, done.stderr))
        result = Result(done.returncode, *output, signal, (root / "sleeping").exists())
        after = [(mount, _read(root / mount[1:])) for mount in roots]
        return result, [entry for entry in after if entry not in given]


def _moved(text, root, roots):
    def move(match):
        if not any(f"{match[0]}/".startswith(f"{mount}/") for mount in roots):
            raise Unmodelled(f"the path {match[0]} in {text}")
        return f"{root}{match[0]}"

    return _ABSOLUTE.sub(move, text)


def _write(folder, listed):
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in listed:
        if content is None:
            (folder / path).mkdir()
        else:
            (folder / path).write_text(content)
        if path.endswith(MODIFIED) and (dated := folder / path.removesuffix(MODIFIED)).exists():
            os.utime(dated, (int(content), int(content)))


def _read(folder):
    found = ((str(path.relative_to(folder)), path) for path in folder.rglob("*"))
    return tuple(sorted((name, None if p.is_dir() else p.read_text()) for name, p in found))


@cache
def _tools():
    folder = TemporaryDirectory(prefix="pxc-simulation-tools-")
    for tool in _TOOLS.split():
        Path(folder.name, tool).symlink_to(shutil.which(tool))
    return folder
