"""Reading a corpus: a file, a folder or records in memory."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from kg2text.data.example import Example
from kg2text.data.readers.collector import Collector
from kg2text.data.readers.formats import FORMATS, READERS, in_own_layout, read_file
from kg2text.data.readers.record import NotACorpus, Options, Record
from kg2text.data.readers.streams import format_suffix
from kg2text.errors import UserError

__all__ = ["READERS", "Source", "read_examples"]

logger = logging.getLogger(__name__)

Source: TypeAlias = str | os.PathLike[str] | Iterable[Mapping[str, Any] | Example]


def read_examples(
    source: Source,
    encoding: str | None = None,
    *,
    text_column: str | None = None,
    keyword_columns: Sequence[str] = (),
    keyword_separator: str | None = None,
) -> list[Example]:
    """Reads and checks a corpus. Files are streamed, so only the examples stay in memory.

    Args:
        source: A file, a folder (read with its subfolders, in sorted order), or dicts and Examples.
        encoding: Of text files; UTF-8 by default. XML follows its own declaration.
        text_column: Of a table of documents, if it has none of the usual names.
        keyword_columns: Likewise.
        keyword_separator: What parts the keywords in a cell, if not a semicolon, a bar or a line break.

    Returns:
        The examples in order. One without an id gets its position in the whole source, from 1.

    Raises:
        UserError: A record is bad, an id is repeated, or a file or folder holds no example.
    """
    if isinstance(source, str | os.PathLike):
        columns = [keyword_columns] if isinstance(keyword_columns, str) else keyword_columns
        return _read_path(Path(source), Options(encoding, text_column, columns, keyword_separator))
    if isinstance(source, Mapping | Example) or not isinstance(source, Iterable):
        raise UserError(f"expected a path or a list of examples, got one {type(source).__name__}")
    collector = Collector()
    records = (Record(f"example {number}", fields) for number, fields in enumerate(source, 1))
    collector.add(in_own_layout(records), "examples")
    return collector.finish("examples")


def _read_path(path: Path, options: Options) -> list[Example]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    collector = Collector()
    if path.is_dir():
        _read_folder(path, options, collector)
    else:
        collector.add(read_file(path, options), str(path))
    if not (examples := collector.finish(str(path))):
        raise UserError(f"{path}: holds no examples; {FORMATS}")
    return examples


def _read_folder(folder: Path, options: Options, collector: Collector) -> None:
    files = list(_visible_files(folder, set()))
    if skipped := [file for file in files if format_suffix(file) not in READERS]:
        logger.info(
            "%s: files of other formats skipped: %d, such as %s", folder, len(skipped), skipped[0].name
        )
    webnlg_files: dict[Path, list[Example]] = {}
    for file in files:
        if format_suffix(file) not in READERS:
            continue
        try:
            items = read_file(file, options)
        except NotACorpus as reason:
            logger.warning("skipped %s", reason)
            continue
        found = collector.add(items, str(file))
        if format_suffix(file) == ".xml":
            webnlg_files[file] = [example for example in found if example.triples]  # PubMed's have none.
    _refuse_overlap(webnlg_files)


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
