"""Opening and saving the graph to link against."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from graphs import KnowledgeGraph
from kg2text.data.readers.memory import frame_records, is_frame, is_networkx
from kg2text.data.readers.record_tables import RecordTable
from kg2text.errors import UserError
from kg2text.io.aliases import read_aliases
from kg2text.io.atomic import replacing
from kg2text.io.bad_records import BadRecords
from kg2text.io.graph_files import read_statements
from kg2text.io.triple_tables import plain_triples
from kg2text.linking.index import GraphIndex
from kg2text.linking.storage import SUFFIX, load_index, save_index

logger = logging.getLogger(__name__)

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
GraphSource: TypeAlias = Paths | GraphIndex | KnowledgeGraph


def load_graph(
    graph: GraphSource,
    mappings: Paths = (),
    aliases: Paths = (),
    encoding: str | None = None,
    *,
    language: str | None = None,
    skip_invalid: bool = False,
) -> GraphIndex:
    """Indexes a graph once, for any number of calls to `link` and `link_keywords`.

    Args:
        graph: Tables and RDF files, folders of them, or one saved index; or a `KnowledgeGraph`, a directed
            networkx graph or a pandas frame of triples.
        mappings: Shipped names or YAML files, for tables that are not plain triples.
        aliases: Tables of other names for the entities, with the columns alias and entity.
        encoding: The encoding of text files without a byte order mark; UTF-8 by default.
        language: The language of the RDF labels to prefer; English by default.
        skip_invalid: Leaves out bad rows and bad lines of N-Triples, and says which and how many.
    """
    bad = BadRecords(skip_invalid)
    pairs = [pair for path in _listed(aliases) for pair in read_aliases(path, encoding, bad)]
    if isinstance(graph, str | os.PathLike | Iterable) and not (is_networkx(graph) or is_frame(graph)):
        index = _from_files(_listed(graph), _listed(mappings), encoding, language, bad)
    elif mappings:
        raise UserError("a mapping is for reading files, and this graph has been read already")
    else:
        index = graph if isinstance(graph, GraphIndex) else _from_object(graph, bad)
    index = index.with_aliases(pairs)
    if bad.count:
        logger.warning("graph: invalid records skipped: %s", f"{bad.count:,}")
    if index is not graph:
        logger.info("graph: %s entities, %s triples", f"{len(index.entities):,}", f"{len(index.triples):,}")
    return index


def save_graph(index: GraphIndex, path: str | os.PathLike[str]) -> None:
    """Writes an index, with its aliases, to a file that `load_graph` takes. It appears only once whole."""
    check_index_name(Path(path))
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as scratch:
        save_index(index, scratch)


def check_index_name(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise UserError(f"{path}: the name of a saved index must end in {SUFFIX}")


def _from_files(
    paths: list[str], mappings: list[str], encoding: str | None, language: str | None, bad: BadRecords
) -> GraphIndex:
    saved = [path for path in paths if path.lower().endswith(SUFFIX)]
    if not saved:
        return GraphIndex.build(read_statements(paths, mappings, encoding, language=language, bad=bad))
    if len(paths) > 1 or mappings:
        raise UserError(f"{saved[0]}: a saved index is a whole graph, and takes no other file or mapping")
    return load_index(saved[0])


def _from_object(graph: Any, bad: BadRecords) -> GraphIndex:
    if is_frame(graph):
        table = RecordTable(frame_records(graph), "the graph")
        return GraphIndex.build(plain_triples(table, bad))
    if is_networkx(graph):
        try:
            graph = KnowledgeGraph.from_networkx(graph)
        except ValueError as error:
            raise UserError(str(error)) from None
    return GraphIndex.build([*graph.triples, *((key,) for key in graph.entities)], graph.labels)


def _listed(paths: Paths) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for path in listed:
        if not isinstance(path, str | os.PathLike):
            raise UserError(f"expected a path, not {path!r}; triples in memory go in a KnowledgeGraph")
    return [os.fspath(path) for path in listed]
