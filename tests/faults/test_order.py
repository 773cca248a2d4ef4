"""The stand-in for a power cut, which may lose whatever is not synced: the calls must come in a safe order."""

import os
import re

import pytest
from scenes import JOB, LONG, RUNS, files_in, inbox
from tracing import LINKS, MKDIRS, REMOVALS, RENAMES, SYNCS, WRITES, changes


def is_hidden(path):
    return os.path.basename(path).startswith((".", "#"))


class Disk:
    """Follows a run, and knows which files and folders have changes that are not yet synced."""

    def __init__(self, folder):
        self.folder = folder
        self.contents = set()
        self.folders = set()
        self.replaced = set()  # the folders in which a file's name may yet go back to its old content
        self.descriptors = {}
        self.journal = None
        self.placed = 0

    def follow(self, call):
        self.descriptors |= dict(call.files())
        paths = [os.path.normpath(self.folder / path) for path in call.paths() if path]
        if call.name in WRITES:
            self.write(call.files()[1 if call.name == "copy_file_range" else 0][1])
        elif call.name in SYNCS:
            self.contents.discard(call.files()[0][1])
            self.folders.discard(call.files()[0][1])
            self.replaced.discard(call.files()[0][1])
        elif call.name in RENAMES | LINKS:
            own = re.fullmatch(r"/proc/self/fd/(\d+)", paths[0])
            self.name(self.descriptors[own[1]] if own else paths[0], paths[1])
        elif call.name in MKDIRS:
            self.folders.add(os.path.dirname(paths[0]))
        elif call.name == "openat" and paths[0].endswith(".journal"):
            self.journal = paths[0]
            self.folders.add(os.path.dirname(paths[0]))
        elif call.name in REMOVALS and paths[0] == self.journal:
            assert not self.folders, "the journal goes before the moves are safe"
            self.folders.add(os.path.dirname(paths[0]))

    def write(self, path):
        assert is_hidden(path), "an output is written under its own name"
        assert path == self.journal or os.path.dirname(path) not in self.replaced, "its old name may come back"
        self.contents.add(path)

    def name(self, old, new):
        if old in self.contents:
            assert is_hidden(new), "a file is named before its content is safe"
            self.contents.add(new)
        if is_hidden(new):
            return
        if is_hidden(old):
            self.placed += 1
            self.replaced.add(os.path.dirname(new))
            assert self.journal not in self.contents, "an append is made before its note is safe"
        else:
            assert str(self.folder / "out") not in self.folders, "an input is moved before its rows are safe"
            self.folders.add(os.path.dirname(old))
        self.folders.add(os.path.dirname(new))


@pytest.mark.parametrize("scene", [*RUNS.values(), JOB], ids=[*RUNS, "job"])
def test_content_is_synced_before_its_name_and_names_before_the_end(scene, tmp_path, preload):
    disk = Disk(scene.build(tmp_path.resolve() / "scene"))
    for call in changes(disk.folder, scene.words, preload):
        print(call)
        disk.follow(call)
    assert disk.placed == 2
    assert not disk.folders


@pytest.mark.parametrize("preload", ["local", "network"], indirect=True)
def test_a_job_does_not_copy_a_long_file_for_each_append(tmp_path, preload):
    # Turns that read a pattern run one by one.
    scene = inbox(100, '"in/" & FileStem($file) & ".cs?"')
    folder = scene.build(tmp_path / "scene")
    calls = changes(folder, scene.words, preload)
    assert files_in(folder) == scene.new
    assert sum(call.name in RENAMES and call.paths()[1].endswith("all.csv") for call in calls) == 100
    assert sum(call.result for call in calls if call.name in WRITES) < 3 * len(LONG)
