"""`kg2text link`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli import inputs, options
from kg2text.errors import UserError
from kg2text.io.output import check_output, write_records


@options.reads_corpora("documents")
def link(
    documents: Annotated[
        Path | None, Argument(metavar="DOCUMENTS", help="A corpus with keywords: a file or a folder.")
    ] = None,
    more: Annotated[
        list[Path] | None, Argument(metavar="[FILE]", help="More of the graph, as in --graph *.tsv.")
    ] = None,
    graph: inputs.Graph = None,
    mapping: inputs.Mappings = None,
    aliases: inputs.Aliases = None,
    matcher: Annotated[str, Option(metavar="NAME", help="auto, exact, variants, rapidfuzz or wmd.")] = "auto",
    threshold: Annotated[
        float | None, Option(metavar="X", help="A similar name must score above this, from 0 to 1.")
    ] = None,
    no_guards: Annotated[
        bool, Option("--no-guards", help="Let the score alone decide. Many links will be wrong.")
    ] = False,
    drop_common: Annotated[
        float | None,
        Option(metavar="SHARE", help="Drop keywords found in more of the documents, such as 0.3."),
    ] = None,
    min_triples: Annotated[
        int, Option(metavar="N", min=0, help="Leave out documents that get fewer of the graph's triples.")
    ] = 0,
    encoding: options.Encoding = None,
    graph_encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the graph and aliases, if it differs.")
    ] = None,
    language: options.Language = None,
    skip_invalid: options.SkipInvalid = False,
    save_index: Annotated[
        Path | None, Option(metavar="FILE.npz", help="Save the graph for --graph. Needs no DOCUMENTS.")
    ] = None,
    out: options.Out = None,
) -> None:
    """Add to each document the triples between its keywords."""
    if not graph or not (documents or (save_index and not out)):
        raise UserError("give DOCUMENTS and --graph FILE, or --graph FILE and --save-index FILE.npz")
    graph = [*graph, *(more or ())]

    from kg2text import linking
    from kg2text.linking.documents import read_documents
    from kg2text.linking.graph import check_index_name

    read = [*inputs.graph_files(graph, mapping, aliases), *([documents] if documents else [])]
    check_output(out, read)
    if save_index:
        check_index_name(save_index)
        if out and out.resolve() == save_index.resolve():
            raise UserError("--out and --save-index name the same file")
        check_output(save_index, read, "--save-index")

    try:
        examples = read_documents(documents) if documents else []
    except UserError as error:
        if not more and (out or not save_index):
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
