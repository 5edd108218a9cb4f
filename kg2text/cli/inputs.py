"""Reading what several commands take: inputs from a file or from options, and the files of a graph."""

from pathlib import Path
from typing import TYPE_CHECKING

from kg2text.errors import UserError

if TYPE_CHECKING:
    from kg2text.data.example import Example


def read_inputs(
    data: Path | None,
    triples: list[str] | None,
    keywords: list[str] | None,
    encoding: str | None,
    skip_invalid: bool,
) -> "list[Example]":
    """Returns the examples in DATA, or the one example that --triple and --keyword make."""
    from kg2text.data.example import split_triple
    from kg2text.data.readers import read_examples

    if (data is not None) == bool(triples or keywords):
        raise UserError("give either DATA, or one input with --triple and --keyword")
    if data is not None:
        return read_examples(data, encoding, skip_invalid=skip_invalid)
    for triple in triples or ():
        if len(split_triple(triple)) != 3:
            raise UserError(f'--triple takes "subject | relation | object", not {triple!r}')
    return read_examples([{"triples": triples, "keywords": keywords}])


def graph_files(
    graph: list[Path] | None, mappings: list[str] | None, aliases: list[Path] | None
) -> list[Path]:
    """Lists the files that --graph, --mapping and --aliases read, so that no output replaces one."""
    mapping_files = [path for path in map(Path, mappings or ()) if path.is_file()]
    return [*(graph or ()), *(aliases or ()), *mapping_files]


def known_names(
    graph: list[Path] | None, mapping: list[str] | None, encoding: str | None, skip_invalid: bool
) -> list[str] | None:
    """Returns the names of the entities of --graph, or None if no graph was given."""
    if not graph:
        if mapping:
            raise UserError("--mapping tells how to read --graph, and there is none")
        return None
    from kg2text.linking import load_graph

    index = load_graph(graph, mapping or (), encoding=encoding, skip_invalid=skip_invalid)
    return [index.label(key) for key in index.entities]
