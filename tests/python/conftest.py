import re
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """Works in a copy of the project's examples."""
    for name in ("jobs", "maps", "samples", "structures"):
        shutil.copytree(PROJECT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run_page(examples):
    """Runs the Python examples of a page of the manual, in order."""

    def run(page):
        blocks = re.findall(r"```python\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)
        assert blocks
        exec(compile("".join(blocks), page, "exec"), {})

    return run
