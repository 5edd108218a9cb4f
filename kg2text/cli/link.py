"""`kg2text link`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli import inputs, options
from kg2text.errors import UserError
from kg2text.io.output import check_output, write_records


def link(
    documents: Annotated[
        Path | None, Argument(metavar="DOCUMENTS", help="A corpus with keywords: a file or a folder.")
    ] = None,
    more: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]", help="Further files of the graph, so that --graph *.tsv works."),
    ] = None,
    graph: options.Graph = None,
    mapping: options.Mappings = None,
    aliases: options.Aliases = None,
    matcher: Annotated[
        str,
        Option(
            metavar="NAME", help="How to match keywords to entities: auto, exact, variants, rapidfuzz or wmd."
        ),
    ] = "auto",
    threshold: Annotated[
        float | None,
        Option(metavar="X", help="Link a similar name only if its similarity, from 0 to 1, is above X."),
    ] = None,
    no_guards: Annotated[
        bool,
        Option("--no-guards", help="Link similar names on their similarity alone. Many links will be wrong."),
    ] = False,
    drop_common: Annotated[
        float | None,
        Option(
            metavar="SHARE", help="Drop keywords that more than this share of documents have, such as 0.3."
        ),
    ] = None,
    min_triples: Annotated[
        int, Option(metavar="N", min=0, help="Leave out documents that get fewer than N triples.")
    ] = 0,
    encoding: options.Encoding = None,
    graph_encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="The encoding of the graph and aliases, if it is not that of DOCUMENTS."),
    ] = None,
    language: options.Language = None,
    skip_invalid: options.SkipInvalid = False,
    save_index: Annotated[
        Path | None,
        Option(
            metavar="FILE.npz", help="Save an index that --graph loads quickly. DOCUMENTS is then optional."
        ),
    ] = None,
    out: options.Out = None,
) -> None:
    """Add to each document a graph's triples between its keywords."""
    only_saves_index = save_index and not out
    if not graph or not (documents or only_saves_index):
        raise UserError("give DOCUMENTS and --graph FILE, or --graph FILE and --save-index FILE.npz")
    graph = [*graph, *(more or ())]

    from kg2text import linking
    from kg2text.data.readers import read_examples
    from kg2text.linking.documents import read_documents
    from kg2text.linking.graph import check_index_name

    read = [*inputs.graph_files(graph, mapping, aliases), *([documents] if documents else [])]
    check_output(out, read)
    if save_index:
        check_index_name(save_index)
        if out and out.resolve() == save_index.resolve():
            raise UserError("--out and --save-index name the same file")
        check_output(save_index, read, "--save-index")

    examples = []
    try:
        if documents:
            examples = read_documents(read_examples(documents, encoding, skip_invalid=skip_invalid))
    except UserError as error:
        if not (more or only_saves_index):
            raise
        # An option takes one value, so the second file after --graph is DOCUMENTS if none came before.
        raise UserError(f"{error} (if {documents} is part of the graph, give it its own --graph)") from None
    index = linking.load_graph(
        graph,
        mapping or (),
        aliases or (),
        graph_encoding or encoding,
        language=language,
        skip_invalid=skip_invalid,
    )
    if save_index:
        linking.save_graph(index, save_index)
    if examples:
        linked = linking.link(
            examples,
            index,
            matcher=matcher,
            threshold=threshold,
            guards=not no_guards,
            drop_common=drop_common,
            min_triples=min_triples,
        )
        write_records((example.to_dict() for example in linked), out)
