"""Memory that runs out at one allocation after another."""

import shutil

import pytest
from scenes import JOB, RUNS, Scene, files_in
from tracing import graft

DOCTYPE = Scene(
    "convert in.xml -o out.csv",
    {"in.xml": '<!DOCTYPE rows [<!ENTITY e "x">]><rows><row><a>&e;</a></row><row><a>y</a></row></rows>'},
    {"out.csv": "a\nx\ny\n"},
)
SCENES = RUNS | {"doctype": DOCTYPE}


def outcomes(scene, tmp_path, scarce_memory):
    """How each run ended, and its folder. The last allocations, where files change, are all tried; others by sample."""
    folder = tmp_path / "scene"
    preloaded = ["env", f"LD_PRELOAD={scarce_memory}"]
    first, last = (
        int(graft(place, words, preloaded).stderr.split()[-1])
        for place, words in [(tmp_path, ["--version"]), (scene.build(folder), scene.words)]
    )
    assert files_in(folder) == scene.new
    for number in [*range(first, last - 160, 23), *range(last - 160, last + 1)]:
        shutil.rmtree(folder)
        print(number)
        yield graft(scene.build(folder), scene.words, [*preloaded, f"REFUSED_ALLOCATION={number}"]), folder


def ran_out(done):
    return done.returncode == 3 and "not enough memory" in done.stderr


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_a_run_says_so_and_changes_nothing(scene, tmp_path, scarce_memory):
    names = len(list(scene.build(tmp_path / "model").rglob("*")))
    failures = 0
    for done, folder in outcomes(scene, tmp_path, scarce_memory):
        if done.returncode == 0:
            assert files_in(folder) == scene.new
        else:
            assert ran_out(done), done.stderr
            assert files_in(folder) == scene.old and len(list(folder.rglob("*"))) == names
            failures += 1
    assert failures > 100


def test_a_job_adds_each_row_once(tmp_path, scarce_memory):
    for done, folder in outcomes(JOB, tmp_path, scarce_memory):
        assert done.returncode == 0 or ran_out(done), done.stderr
        assert not list(folder.rglob(".graft-*"))
        assert graft(folder, JOB.words).returncode == 0
        assert files_in(folder) == JOB.new
