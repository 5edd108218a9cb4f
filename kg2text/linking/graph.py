"""Opening and saving the graph to link against."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from graphs.io import read_aliases, read_facts
from graphs.linking import GraphIndex, load_index, save_index
from graphs.linking.storage import SUFFIX
from kg2text.errors import UserError
from kg2text.files import replacing
from kg2text.graph_errors import as_user_error

if TYPE_CHECKING:
    from graphs import KnowledgeGraph

logger = logging.getLogger(__name__)

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
GraphSource: TypeAlias = "Paths | GraphIndex | KnowledgeGraph"


@as_user_error()
def load_graph(
    graph: GraphSource, mappings: Paths = (), aliases: Paths = (), encoding: str | None = None
) -> GraphIndex:
    """Indexes a graph once, for any number of calls to `link` and `link_keywords`.

    Args:
        graph: Tables, folders of them, one saved index, or a `KnowledgeGraph`.
        mappings: Shipped names or YAML files, for tables that are not plain triples.
        aliases: Tables of synonyms.
        encoding: Of the tables; UTF-8 by default.
    """
    pairs = [pair for path in _listed(aliases) for pair in read_aliases(path, encoding, logger.info)]
    index = _index(graph, _listed(mappings), encoding).with_aliases(pairs, logger.info)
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


def _index(graph: GraphSource, mappings: list[str], encoding: str | None) -> GraphIndex:
    if not isinstance(graph, str | os.PathLike | Iterable):
        if mappings:
            raise UserError("a mapping is for reading tables, and this graph has been read already")
        if isinstance(graph, GraphIndex):
            return graph
        facts = [*graph.triples, *((key,) for key in graph.entities)]
        return GraphIndex.build(facts, graph.labels, logger.info)
    paths = _listed(graph)
    if not (saved := [path for path in paths if path.lower().endswith(SUFFIX)]):
        return GraphIndex.build(read_facts(paths, mappings, encoding, logger.info), note=logger.info)
    if len(paths) > 1 or mappings:
        raise UserError(f"{saved[0]}: a saved index is a whole graph, and takes no other file or mapping")
    return load_index(saved[0])


def _listed(paths: Paths) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for path in listed:
        if not isinstance(path, str | os.PathLike):
            raise UserError(f"expected a path, not {path!r}; triples in memory go in a KnowledgeGraph")
    return [os.fspath(path) for path in listed]
