"""Reading a corpus: a file, a folder or records in memory."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from kg2text.data.example import Example
from kg2text.data.readers.jsonl import read_jsonl
from kg2text.data.readers.record import Record, to_examples
from kg2text.data.readers.webnlg import read_webnlg
from kg2text.errors import UserError

__all__ = ["Source", "read_examples"]

logger = logging.getLogger(__name__)

Source: TypeAlias = str | os.PathLike[str] | Iterable[Mapping[str, Any] | Example]
Reader: TypeAlias = Callable[[Path, str | None], Iterable[Record]]

# To add a format, write a function from a path and an encoding to records, and list its suffix here.
READERS: dict[str, Reader] = {
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".json": read_jsonl,
    ".xml": read_webnlg,
}
_FORMATS = f"kg2text reads JSON Lines and WebNLG XML ({', '.join(READERS)})"


def read_examples(source: Source, encoding: str | None = None) -> list[Example]:
    """Reads and checks a corpus.

    Args:
        source: A file, a folder (read with its subfolders, in sorted order), or dicts and Examples.
        encoding: Of text files; UTF-8 by default. XML follows its own declaration.

    Returns:
        The examples in order. One without an id gets its position in the whole source, from 1.

    Raises:
        UserError: A record is bad, an id is repeated, or a file or folder holds no example.
    """
    if isinstance(source, str | os.PathLike):
        return _read_path(Path(source), encoding)
    if isinstance(source, Mapping | Example) or not isinstance(source, Iterable):
        raise UserError(f"expected a path or a list of examples, got one {type(source).__name__}")
    records = [Record(f"example {number}", fields) for number, fields in enumerate(source, 1)]
    return _with_ids(to_examples(records, "examples"), [record.place for record in records])


def _read_path(path: Path, encoding: str | None) -> list[Example]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    examples: list[Example] = []
    places: list[str] = []
    webnlg_files: dict[Path, list[Example]] = {}
    for file in _corpus_files(path) if path.is_dir() else [path]:
        reader = _reader_for(file)
        records = list(reader(file, encoding))
        found = to_examples(records, str(file))
        examples += found
        places += [record.place for record in records]
        if reader is read_webnlg:
            webnlg_files[file] = found
    if not examples:
        raise UserError(f"{path}: holds no examples; {_FORMATS}")
    _refuse_overlap(webnlg_files)
    return _with_ids(examples, places)


def _reader_for(file: Path) -> Reader:
    suffix = file.suffix.lower() or ".jsonl"  # A pipe, such as /dev/stdin, has none.
    if suffix not in READERS:
        raise UserError(f"{file}: unknown format {suffix!r}; {_FORMATS}")
    return READERS[suffix]


def _corpus_files(folder: Path) -> list[Path]:
    files = list(_visible_files(folder, set()))
    if skipped := [file for file in files if file.suffix.lower() not in READERS]:
        logger.info(
            "%s: files of other formats skipped: %d, such as %s", folder, len(skipped), skipped[0].name
        )
    return [file for file in files if file.suffix.lower() in READERS]


def _visible_files(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())  # Links to folders are followed, and may form a loop.
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in visited:
            yield from _visible_files(path, visited)


def _refuse_overlap(files: Mapping[Path, list[Example]]) -> None:
    """WebNLG has no ids that would give away a second copy of a file, and its test folder holds three.

    A few entries do recur within the training files, so only a file that is mostly repeats is refused.
    """
    entries = {file: {(example.group, example.triples) for example in found} for file, found in files.items()}
    holders: dict[object, list[Path]] = {}
    for file in sorted(entries, key=lambda file: -len(entries[file])):
        shared = Counter(other for entry in entries[file] for other in holders.get(entry, []))
        for other, count in shared.most_common(1):
            if 2 * count > len(entries[file]):
                raise UserError(
                    f"{file} repeats {count} entries of {other}, so they would count twice; "
                    "give one of the files instead of the folder"
                )
        for entry in entries[file]:
            holders.setdefault(entry, []).append(file)


def _with_ids(examples: list[Example], places: list[str]) -> list[Example]:
    numbered = []
    owners: dict[str, str] = {}
    for position, (example, place) in enumerate(zip(examples, places, strict=True), 1):
        if not example.id:
            example = example.model_copy(update={"id": str(position)})
            place += " (which has no id, so takes its position)"
        if example.id in owners:
            raise UserError(f"the id {example.id!r} is used twice: {owners[example.id]} and {place}")
        owners[example.id] = place
        numbered.append(example)
    return numbered
