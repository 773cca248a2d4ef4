import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session", params=["local", "network", "no links"])
def preload(request, tmp_path_factory):
    """The library that stands in for each kind of file system."""
    if request.param == "local":
        return ""
    library = tmp_path_factory.mktemp("preload") / "plain.so"
    source = Path(__file__).with_name("plain_file_system.cpp")
    options = ["-DNO_LINKS"] if request.param == "no links" else []
    subprocess.run(["g++", "-shared", "-fPIC", *options, "-o", library, source], check=True)
    return str(library)
