import subprocess
from pathlib import Path

import pytest


def library(name, tmp_path_factory, *options):
    built = tmp_path_factory.mktemp("preload") / f"{name}.so"
    source = Path(__file__).with_name(f"{name}.cpp")
    subprocess.run(["g++", "-shared", "-fPIC", "-o", built, source, *options], check=True)
    return str(built)


@pytest.fixture(scope="session")
def scarce_memory(tmp_path_factory):
    return library("scarce_memory", tmp_path_factory, "-lsimdjson")


@pytest.fixture(scope="session", params=["local", "network", "no links"])
def preload(request, tmp_path_factory):
    """The library that stands in for each kind of file system."""
    if request.param == "local":
        return ""
    options = ["-DNO_LINKS"] if request.param == "no links" else []
    return library("plain_file_system", tmp_path_factory, *options)
