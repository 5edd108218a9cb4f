"""The files that a folder stands for."""

from collections.abc import Container, Iterator
from pathlib import Path

from kg2text.io.notes import Note
from kg2text.io.streams import format_suffix


def files_in(folder: Path, suffixes: Container[str], note: Note) -> list[Path]:
    """The files of these formats, gzipped or not, in a folder and its subfolders, sorted by name."""
    files = list(_visible_files(folder, set()))
    if others := [file for file in files if format_suffix(file) not in suffixes]:
        note(f"{folder}: files of other formats skipped: {len(others)}, such as {others[0].name}")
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
