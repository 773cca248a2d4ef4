"""A large output is synced as it grows, on another thread."""

import pytest
from scenes import HEADER, Scene, files_in
from tracing import graft


def copying(megabytes):
    rows = HEADER + f"1,{'x' * 997}\n" * 1000 * megabytes
    return Scene("run copy.map large.csv -o out.csv", {"large.csv": rows, "out.csv": "old\n"}, {"out.csv": rows})


def traced(tmp_path, scene, *options):
    log = tmp_path / "log"
    done = graft(scene.build(tmp_path / "scene"), scene.words, ["strace", "-f", "-o", str(log), *options])
    return done, [line.split(maxsplit=1) for line in log.read_text().splitlines()]


@pytest.mark.parametrize("megabytes", [6, 30])
def test_an_early_sync_that_fails_is_not_forgotten(tmp_path, megabytes):
    scene = copying(megabytes)
    done, calls = traced(tmp_path, scene, "-e", "trace=execve,fdatasync", "-e", "inject=fdatasync:error=EIO")
    main = calls[0][0]
    syncers = [thread for thread, call in calls if call.startswith("fdatasync")]
    assert len(syncers) == 1 and syncers != [main]
    assert done.returncode == 3 and "Input/output error" in done.stderr
    assert files_in(tmp_path / "scene") == scene.old


def test_it_is_written_where_no_thread_can_be_had(tmp_path):
    scene = copying(30)
    done, calls = traced(tmp_path, scene, "-e", "trace=clone,clone3", "-e", "inject=clone,clone3:error=EAGAIN")
    assert any("INJECTED" in call for _, call in calls)
    assert done.returncode == 0, done.stderr
    assert files_in(tmp_path / "scene") == scene.new
