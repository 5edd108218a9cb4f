"""`kg2text generate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli import inputs, options
from kg2text.errors import UserError
from kg2text.io.output import check_output, write_records
from kg2text.runs.processes import launched


def generate(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a trained model, as train writes it.")],
    data: options.Inputs = None,
    triple: options.Triples = None,
    keyword: options.Keywords = None,
    graph: options.Graph = None,
    mapping: options.Mappings = None,
    aliases: options.Aliases = None,
    max_triples: Annotated[
        int | None,
        Option(
            metavar="N", help="With --graph and one --keyword, take at most N of its triples; 8 by default."
        ),
    ] = None,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
    out: options.Out = None,
    beam_size: Annotated[
        int | None,
        Option(metavar="N", help="The width of beam search; 4 by default, and 1 is greedy search."),
    ] = None,
    n_best: Annotated[
        int | None, Option(metavar="N", help="Also give the N best texts, or N samples.")
    ] = None,
    length_penalty: Annotated[
        float | None, Option(metavar="X", help="The length penalty; a higher one prefers longer texts.")
    ] = None,
    max_length: Annotated[int | None, Option(metavar="N", help="End a text after this many tokens.")] = None,
    no_repeat_ngram: Annotated[
        int | None, Option(metavar="N", help="Never write the same N tokens in a row twice.")
    ] = None,
    top_k: Annotated[int | None, Option(metavar="N", help="Sample among the N likeliest tokens.")] = None,
    top_p: Annotated[
        float | None,
        Option(metavar="X", help="Sample among the likeliest tokens whose probabilities sum to X."),
    ] = None,
    temperature: Annotated[
        float | None, Option(metavar="X", help="The sampling temperature; a higher one gives more variety.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The random seed for sampling.")] = None,
    grounding: Annotated[
        bool | None,
        Option(help="Allow only the numbers and names of the input (the default), or give the raw text."),
    ] = None,
    batch_size: Annotated[
        int, Option(metavar="N", help="Write this many texts at once. It changes the speed, not the texts.")
    ] = 64,
    layer: options.Layer = None,
    transform: options.Transform = None,
    encoder: options.Encoder = None,
    decoder: options.Decoder = None,
    device: options.Device = None,
) -> None:
    """Write a text for each input, as JSON Lines.

    A model trained on abstracts imitates a study. To learn what a graph says about a drug, use describe.
    """
    if graph and (data or triple or not keyword):
        raise UserError(
            "--graph goes with --keyword alone; for a file of documents, run `kg2text link` first"
        )
    if not graph and (mapping or aliases or max_triples is not None):
        raise UserError("--mapping, --aliases and --max-triples need --graph")
    examples = inputs.read_inputs(data, triple, keyword, encoding, skip_invalid)

    from kg2text.runs.folder import RunFolder

    processes = launched()
    if processes.is_main:
        read = [*RunFolder(run).files(), *inputs.graph_files(graph, mapping, aliases)]
        check_output(out, [*read, data] if data else read)
    if graph:
        from kg2text.linking import link_keywords, load_graph

        index = load_graph(graph, mapping or (), aliases or (), encoding, skip_invalid=skip_invalid)
        examples = [link_keywords(examples[0].keywords, index, max_triples)]

    from kg2text.generation.generator import load

    generator = load(run, device, layer, transform, distributed=True, encoder=encoder, decoder=decoder)
    predictions = generator.generate(
        examples,
        batch_size,
        beam_size=beam_size,
        n_best=n_best,
        length_penalty=length_penalty,
        max_length=max_length,
        no_repeat_ngram=no_repeat_ngram,
        top_k=top_k,
        top_p=top_p,
        temperature=temperature,
        seed=seed,
        grounding=grounding,
    )
    processes.disconnect()
    if processes.is_main:
        write_records((prediction.to_dict() for prediction in predictions), out)
