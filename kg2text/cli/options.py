"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kg2text.errors import UserError

# Reading and writing files.
Data = Annotated[Path, Argument(metavar="DATA", help="A corpus: a file in any known format, or a folder.")]
Predictions = Annotated[
    Path,
    Argument(
        metavar="PREDICTIONS", help="The generated texts: JSON Lines as from generate, or one per line."
    ),
]
Out = Annotated[Path | None, Option(metavar="FILE", help="Write to this file instead of standard output.")]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The encoding of the text files to read, such as gb18030; UTF-8 by default."),
]
SkipInvalid = Annotated[
    bool, Option("--skip-invalid", help="Leave out bad records and count them, instead of stopping.")
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The language to read where RDF labels or WebNLG references have several."),
]
TextColumn = Annotated[
    str | None,
    Option(metavar="NAME", help="The column of a table that holds the texts; abstract or text by default."),
]

# Inputs to write about: a corpus, or one input that is typed out.
Inputs = Annotated[
    Path | None,
    Argument(metavar="[DATA]", help="A file or folder of inputs. Without it, use --triple and --keyword."),
]
Triples = Annotated[
    list[str] | None,
    Option(metavar='"S | P | O"', help="A triple of a single input, in place of DATA. May be repeated."),
]
Keywords = Annotated[
    list[str] | None,
    Option(metavar="K", help="A keyword of a single input, in place of DATA. May be repeated."),
]

# A knowledge graph.
Graph = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE",
        help="A knowledge graph: a table of triples, RDF, a folder of these, or a saved index. "
        "May be repeated.",
    ),
]
Mappings = Annotated[
    list[str] | None,
    Option(
        metavar="NAME_OR_FILE",
        help="Rules that turn the graph's tables into triples: cmekg, or a YAML file. May be repeated.",
    ),
]
Aliases = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE",
        help="Other names for the graph's entities, as a table with the columns alias and entity. "
        "May be repeated.",
    ),
]

# Training, running and scoring a model.
Valid = Annotated[
    Path | None,
    Option(metavar="DATA", help="The corpus to validate on. By default a share of DATA is held out."),
]
Recipe = Annotated[
    str | None,
    Option(
        metavar="NAME_OR_FILE",
        help="The model and training settings to start from: default, large, medwriter, medwriter-small, "
        "seq2seq, graphseq, t5-graph, t5-linear, gpt2-double-heads, or a YAML file.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Change a setting, such as model.channels=256. May be repeated."
    ),
]
Layer = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The graph layer: a built-in one such as gatv2, or your own as my_module:MyConv. "
        "To load a run with your own layer, name it again.",
    ),
]
Transform = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Your own PyG transform, as my_module:MyTransform. To load a run that has one, name it again.",
    ),
]
Encoder = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The encoder: graph, sequence, none, or your own as my_module:MyEncoder. "
        "To load a run with your own encoder, name it again.",
    ),
]
Decoder = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The decoder: transformer, gru, or your own as my_module:MyDecoder. "
        "To load a run with your own decoder, name it again.",
    ),
]
Minutes = Annotated[
    float | None, Option(metavar="N", help="Finish the whole command in about this many minutes.")
]
Steps = Annotated[int | None, Option(metavar="N", help="Train for this many optimizer steps.")]
Epochs = Annotated[int | None, Option(metavar="N", help="Train for this many passes over the data.")]
Device = Annotated[
    str | None,
    Option(metavar="D", help="The device to run on, such as cpu or cuda:1; by default CUDA if there is one."),
]
Protocol = Annotated[
    str | None,
    Option(metavar="NAME", help="Score as a benchmark does: webnlg2017 or webnlg2017-unicode."),
]


def parse_settings(pairs: list[str] | None) -> dict[str, Any]:
    """Turns KEY=VALUE pairs into a dict, reading each value as YAML."""
    return {key: parse_value(value) for key, value in map(split_pair, pairs or ())}


def split_pair(pair: str) -> tuple[str, str]:
    key, _, value = pair.partition("=")
    if not value.strip():
        raise UserError(f"a setting is written KEY=VALUE, not {pair!r}")
    return key.strip(), value


def parse_value(value: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(value)
    except yaml.YAMLError:
        raise UserError(f"the setting {value!r} is not a YAML value") from None
