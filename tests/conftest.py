import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from kg2text.cli import main

# Before any test uses CUDA, or older torch would refuse deterministic mode in a later one.
os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


class Outcome(NamedTuple):
    code: int
    stdout: str
    stderr: str


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a CUDA device")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which are too large or too restricted to ship."""
    if not (folder := os.environ.get("KG2TEXT_DATA")):
        pytest.skip("set KG2TEXT_DATA to the folder of corpora")
    return Path(folder)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process: `code, stdout, stderr = cli("convert", path)`."""

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
