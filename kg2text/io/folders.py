"""The files that a folder stands for."""

import logging
from collections.abc import Container, Iterator
from pathlib import Path

from kg2text.io.streams import format_suffix

logger = logging.getLogger(__name__)


def files_in(folder: Path, suffixes: Container[str]) -> list[Path]:
    """Lists the files of these formats, gzipped or not, in a folder and its subfolders, sorted by name."""
    files = list(_visible_files(folder, set()))
    if others := [file for file in files if format_suffix(file) not in suffixes]:
        logger.info("%s: files of other formats skipped: %d, such as %s", folder, len(others), others[0].name)
    return [file for file in files if format_suffix(file) in suffixes]


def _visible_files(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())  # Links to folders are followed, and may form a loop.
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):  # Excel keeps ~$a.xlsx beside an open a.xlsx.
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in visited:
            yield from _visible_files(path, visited)
