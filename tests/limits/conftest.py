import contextlib
import os
import resource
import subprocess
import tempfile

import pytest

SECONDS_ALLOWED = 120


class Capped:
    """Runs Graft in a folder of its own, with old outputs in out/."""

    def __init__(self, folder):
        self.folder = folder
        for name in "out", "tmp":
            (folder / name).mkdir()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def run(self, words, feed=(), megabytes=512):
        """Gives the status and the messages. `feed` has the pieces of standard input."""

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

        command = ["timeout", str(SECONDS_ALLOWED), os.environ["GRAFT"], *words, "--threads", "2"]
        environment = os.environ | {"TMPDIR": "tmp"}
        with tempfile.TemporaryFile("w+") as messages:
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=subprocess.PIPE, stderr=messages, preexec_fn=cap
            )
            with contextlib.suppress(BrokenPipeError), process.stdin:
                for piece in feed:
                    process.stdin.write(piece.encode() if isinstance(piece, str) else piece)
            status = process.wait()
            messages.seek(0)
            return status, messages.read()

    def mapping(self, text, feed=(), *words, to="csv", megabytes=512):
        """Runs a map. If that fails, the old output must be intact, with nothing left behind."""
        self.write("test.map", text)
        output = f"out/result.{to}"
        self.write(output, "old")
        status, messages = self.run(["run", "test.map", *words, "-o", output], feed, megabytes)
        assert os.listdir(self.folder / "out") == [f"result.{to}"] and not os.listdir(self.folder / "tmp")
        assert ((self.folder / output).read_bytes() == b"old") == (status != 0), messages
        return status, messages


@pytest.fixture
def graft(tmp_path):
    capped = Capped(tmp_path)
    capped.write("rows.structure", "format csv\nrows list { row 0..* { a 0..1 string; b 0..1 string } }\n")
    return capped
