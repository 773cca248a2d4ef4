"""Runs Graft under strace, which lists its system calls and can put a signal or an error in place of one."""

import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

WRITES = {"write", "copy_file_range", "sendfile", "ftruncate"}
SYNCS = {"fsync", "fdatasync", "syncfs"}
RENAMES = {"rename", "renameat", "renameat2"}
LINKS = {"link", "linkat"}
REMOVALS = {"unlink", "unlinkat", "rmdir"}
MKDIRS = {"mkdir", "mkdirat"}
CHANGES = WRITES | SYNCS | RENAMES | LINKS | REMOVALS | MKDIRS | {"openat", "fchmod"}


@dataclass
class Call:
    name: str
    count: int  # among the calls of that name
    arguments: str
    result: int

    def paths(self) -> list[str]:
        return re.findall(r'"([^"]*)"', self.arguments)

    def files(self) -> list[tuple[str, str]]:
        """Each descriptor, with its path."""
        return re.findall(r"(\d+)<([^>]*)>", self.arguments)


def graft(folder: Path, words: list[str], before: list[str] | None = None) -> subprocess.CompletedProcess[str]:
    command = [*(before or []), os.environ["GRAFT"], *words, "--threads", "1"]
    environment = os.environ | {"TMPDIR": str(folder / "tmp")}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)


def strace(preload: str, log: str, *options: str) -> list[str]:
    names = ",".join("?" + name for name in CHANGES)
    return ["strace", "-y", "-s0", "-o", log, "-E", f"LD_PRELOAD={preload}", "-e", f"trace={names}", *options]


def changes(folder: Path, words: list[str], preload: str) -> list[Call]:
    """The calls by which a good run changes files."""
    log = folder.with_suffix(".log")
    done = graft(folder, words, strace(preload, str(log)))
    assert done.returncode == 0, done.stderr
    counts: Counter[str] = Counter()
    calls = []
    for name, arguments, result in re.findall(r"^(\w+)\((.*)\) += (-?\d+)", log.read_text(), re.MULTILINE):
        counts[name] += 1
        only_opens = name == "openat" and not re.search("O_CREAT|O_TMPFILE", arguments)
        if int(result) >= 0 and not only_opens and not arguments.startswith(("1<", "2<")):
            calls.append(Call(name, counts[name], arguments, int(result)))
    return calls


def disturbed(folder: Path, words: list[str], preload: str, call: Call, fault: str) -> subprocess.CompletedProcess[str]:
    return graft(folder, words, strace(preload, os.devnull, "-e", f"inject={call.name}:{fault}:when={call.count}"))
