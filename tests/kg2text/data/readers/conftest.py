import gzip
import logging

import pytest


@pytest.fixture
def save(tmp_path):
    """Writes a file, byte for byte, and gzips it if its name says so."""

    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = text.encode(encoding)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.fixture
def notes(caplog):
    caplog.set_level(logging.INFO, "kg2text")
    return caplog
