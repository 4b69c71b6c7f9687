"""The real scripts of the swap and its undoing, on directories, cut short at every command."""

import itertools
import os
import subprocess

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.script_texts import (
    SWAP,
    UNDO,
)

OLD = {"mysql/user": "old", "shop/a b.ibd": "old", ".hidden": "old", "grastate.dat": "old"}
NEW = {"mysql/user": "new", "other/c.ibd": "new"}
WORK = ".restore-uid"
# Ends the script at its Nth command that changes files; a copy or a removal is left half done.
CUT = r"""
sync() { :; }
step() {
  ((--LEFT > 0)) || { [[ $1 != find ]] || command "${@:1:$#-1}" ';' -quit; exit 137; }
  command "$@"
}
mv() { step mv "$@"; }; rm() { step rm "$@"; }; mkdir() { step mkdir "$@"; }
rmdir() { step rmdir "$@"; }; find() { step find "$@"; }
"""


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in found}


class Disks:
    def __init__(self, folder, *, roomy):
        self.data, self.scratch, self.roomy = folder / "data", folder / "scratch", roomy
        for root, content in ((self.data, OLD), (self.scratch, NEW)):
            (root / "lost+found").mkdir(parents=True)
            for name, text in content.items():
                (root / name).parent.mkdir(exist_ok=True)
                (root / name).write_text(text)

    def run(self, script, cut_at=1000, **variables):
        settings = {"DATA": self.data, "SCRATCH": self.scratch, "WORK": WORK, "LEFT": cut_at}
        settings |= {"HEADROOM": 0 if self.roomy else 2**50, "REPLAYS": 0} | variables
        environment = os.environ | {name: str(value) for name, value in settings.items()}
        done = subprocess.run(["bash", "-c", CUT + script], env=environment, check=False)
        return done.returncode == 0


@pytest.fixture(params=[True, False], ids=["beside", "on-scratch"])
def new_disks(request, tmp_path):
    numbers = itertools.count()
    return lambda: Disks(tmp_path / str(next(numbers)), roomy=request.param)


def test_the_swap_leaves_the_new_data_and_keeps_the_old(new_disks):
    disks = new_disks()
    assert disks.run(SWAP)
    assert {k: v for k, v in files(disks.data).items() if not k.startswith(WORK)} == NEW
    assert files(disks.data / WORK / "old" if disks.roomy else disks.scratch / WORK) == OLD
    assert (disks.data / "lost+found").is_dir()


def test_a_swap_that_is_cut_anywhere_can_be_undone(new_disks):
    for cut_at in itertools.count(1):
        disks = new_disks()
        whole = disks.run(SWAP, cut_at)
        assert disks.run(UNDO)
        assert files(disks.data) == OLD
        if whole:
            break
    assert cut_at > 6


def test_an_undoing_that_is_cut_anywhere_can_be_repeated(new_disks):
    for cut_at in itertools.count(1):
        disks = new_disks()
        assert disks.run(SWAP)
        (disks.data / "mysql/user").write_text("changed by the restored server")
        whole = disks.run(UNDO, cut_at)
        assert disks.run(UNDO)
        assert files(disks.data) == OLD
        if whole:
            break
    assert cut_at > 4


def test_undoing_needs_the_scratch_volume_only_if_the_old_data_is_there(new_disks):
    disks = new_disks()
    assert disks.run(SWAP)
    assert disks.run(UNDO, SCRATCH=disks.scratch / "absent") == disks.roomy
    assert files(disks.data) == (OLD if disks.roomy else NEW)


def test_a_download_without_a_database_changes_nothing(new_disks):
    disks = new_disks()
    assert not disks.run(SWAP, SCRATCH=disks.scratch / "other")
    assert files(disks.data) == OLD
