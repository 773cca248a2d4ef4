"""A signal or an error at each system call that changes a file."""

import re
import shutil
import signal

import pytest
from scenes import JOB, RUNS, files_in
from tracing import REMOVALS, changes, disturbed, graft

each_run = pytest.mark.parametrize("scene", RUNS.values(), ids=RUNS)


def outcomes(scene, tmp_path, preload, fault):
    """For each call: the call, how the run ended with the fault there, and its folder."""
    folder = tmp_path / "scene"
    calls = changes(scene.build(folder), scene.words, preload)
    assert files_in(folder) == scene.new
    assert len(calls) > 10
    for call in calls:
        if fault.startswith("error") and call.name in REMOVALS:
            continue
        shutil.rmtree(folder)
        print(call)
        yield call, disturbed(scene.build(folder), scene.words, preload, call, fault), folder


def assert_whole(scene, folder):
    now = files_in(folder)
    for name in scene.old | scene.new:
        assert now.get(name) in [scene.old.get(name), scene.new.get(name), *scene.between.get(name, [])], name
    assert all("/." in "/" + name for name in now.keys() - scene.old.keys() - scene.new.keys())


def files_after(words, folder, preload):
    done = graft(folder, words)
    assert done.returncode == 0, done.stderr
    # Without nameless files, one has a name for an instant, while it is still empty.
    instant = re.compile(r".*/\.graft-\w{6}")
    return {name: text for name, text in files_in(folder).items() if text or not (preload and instant.fullmatch(name))}


@each_run
def test_sigkill_leaves_whole_files_and_the_next_run_clears_up(scene, tmp_path, preload):
    for _, done, folder in outcomes(scene, tmp_path, preload, "signal=KILL"):
        assert done.returncode == -signal.SIGKILL
        assert_whole(scene, folder)
        for name in scene.changed:
            (folder / name).unlink(missing_ok=True)
            if name in scene.old:
                (folder / name).write_text(scene.old[name])
        assert files_after(scene.words, folder, preload) == scene.new


@each_run
def test_sigterm_leaves_all_old_or_all_new(scene, tmp_path, preload):
    for _, done, folder in outcomes(scene, tmp_path, preload, "signal=TERM"):
        assert done.returncode == -signal.SIGTERM
        assert files_in(folder) in (scene.old, scene.new)


@each_run
def test_a_full_disk_changes_nothing(scene, tmp_path, preload):
    folders = set(scene.build(tmp_path / "model").rglob("*"))
    for call, done, folder in outcomes(scene, tmp_path, preload, "error=ENOSPC"):
        if done.returncode == 0:
            assert call.name in ("link", "linkat", "copy_file_range", "sendfile"), "only these have another way"
            assert files_in(folder) == scene.new
        else:
            assert done.returncode == 3 and "No space left" in done.stderr
            assert files_in(folder) == scene.old
            assert len(set(folder.rglob("*"))) == len(folders)


@pytest.mark.parametrize("fault", ["signal=KILL", "signal=TERM", "error=ENOSPC"])
@pytest.mark.parametrize("preload", ["local", "network"], indirect=True)
def test_a_stopped_job_adds_each_row_once(fault, tmp_path, preload):
    for _, _, folder in outcomes(JOB, tmp_path, preload, fault):
        assert_whole(JOB, folder)
        if fault != "signal=KILL":
            assert not list(folder.rglob(".graft-*"))
        assert files_after(JOB.words, folder, preload) == JOB.new
