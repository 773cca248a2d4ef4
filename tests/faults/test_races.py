"""What another run may do between two system calls of this one."""

from tracing import graft


def test_a_folder_that_appears_while_it_is_looked_for(tmp_path):
    (tmp_path / "in.csv").write_text("n\n1\n")
    folder = tmp_path.resolve() / "new"
    folder.mkdir()
    log = tmp_path / "log"
    # realpath asks with these two calls, and is told once that the folder is not there.
    fault = "inject=readlink,faccessat2:error=ENOENT:when=1"
    strace = ["strace", "-o", str(log), "-P", str(folder), "-P", f"{folder}/", "-e", fault]
    done = graft(tmp_path, ["convert", "in.csv", "--append", "-o", "new/out.csv"], strace)
    assert log.read_text().count("INJECTED") == 2
    assert done.returncode == 0, done.stderr
    assert (folder / "out.csv").read_text() == "n\n1\n"
