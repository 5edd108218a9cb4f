"""Reading a corpus: a file, a folder or records in memory."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from kg2text.data.example import Example
from kg2text.data.readers.base import ReadOptions, WholeGraph
from kg2text.data.readers.collector import Collector
from kg2text.data.readers.folders import read_folder
from kg2text.data.readers.formats import FORMATS, READERS, read_file
from kg2text.data.readers.memory import ORIGIN, read_objects
from kg2text.data.readers.whole_graph import read_graph
from kg2text.errors import UserError

__all__ = ["READERS", "CorpusSource", "read_examples"]

CorpusSource: TypeAlias = str | os.PathLike[str] | Iterable[Any]


def read_examples(
    source: CorpusSource,
    encoding: str | None = None,
    *,
    skip_invalid: bool = False,
    text_column: str | None = None,
    keyword_columns: Sequence[str] = (),
    keyword_separator: str | None = None,
    id_column: str | None = None,
    sheets: Sequence[str] = (),
    language: str | None = None,
    to_train: bool = False,
    texts_alone: bool = False,
) -> list[Example]:
    """Reads and checks a corpus. Files are streamed, so only the examples stay in memory.

    Args:
        source: A file; a folder, read with its subfolders in sorted order; a pandas frame; a Hugging Face
            dataset; or dicts, Examples, networkx graphs and KnowledgeGraphs.
        encoding: The encoding of text files without a byte order mark. By default it is UTF-8, or what an XML
            file declares.
        skip_invalid: Leaves out bad records, and logs which and how many.
        text_column: The column of a table that holds the texts, if it has none of the usual names.
        keyword_columns: The columns that hold the keywords, if they have none of the usual names.
        keyword_separator: What separates the keywords in a cell, if not a semicolon, a bar or a line break.
        id_column: The column that says which example a row belongs to.
        sheets: The sheets of a workbook to read, if several hold examples.
        language: The language of WebNLG's references or RDF's labels to read, if a file has several.
        to_train: Counts a record as bad if one of its texts is too long to train on.
        texts_alone: Keeps a text that has no input beside it, so that keywords can be found for it.

    Returns:
        The examples in order. One without an id gets its position in the whole source, from 1.

    Raises:
        UserError: A record is bad, an id is repeated, or a file or folder holds no example.
    """
    options = ReadOptions(
        encoding=encoding,
        skip_invalid=skip_invalid,
        text_column=text_column,
        keyword_columns=[keyword_columns] if isinstance(keyword_columns, str) else keyword_columns,
        keyword_separator=keyword_separator,
        id_column=id_column,
        sheets=[sheets] if isinstance(sheets, str) else sheets,
        language=language,
        to_train=to_train,
        texts_alone=texts_alone,
    )
    if isinstance(source, str | os.PathLike):
        return _read_path(Path(source), options)
    collector = Collector(options)
    collector.add(read_objects(source, options), ORIGIN)
    return collector.finish(ORIGIN)


def _read_path(path: Path, options: ReadOptions) -> list[Example]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    collector = Collector(options, from_files=True)
    if path.is_dir():
        read_folder(path, options, collector)
    else:
        try:
            items = read_file(path, options)
        except WholeGraph:
            items = read_graph(path, options)
        collector.add(items, str(path))
    if not (examples := collector.finish(str(path))):
        raise UserError(f"{path}: holds no examples" + (f"; {FORMATS}" if path.is_dir() else ""))
    return examples
