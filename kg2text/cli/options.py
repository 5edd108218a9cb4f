"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kg2text.errors import UserError

Data = Annotated[Path, Argument(metavar="DATA", help="A JSON Lines or WebNLG XML file, or a folder.")]
Valid = Annotated[Path | None, Option(metavar="DATA", help="By default a share of DATA is held out.")]
Recipe = Annotated[
    str | None,
    Option(
        metavar="NAME_OR_FILE", help="default, large, medwriter, medwriter-small, seq2seq, graphseq, or YAML."
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting, such as model.channels=256."),
]
Layer = Annotated[
    str | None, Option(metavar="NAME", help="A built-in layer such as gatv2, or my_module:MyConv.")
]
Transform = Annotated[
    str | None, Option(metavar="NAME", help="Your own transform, as my_module:MyTransform.")
]
Minutes = Annotated[float | None, Option(metavar="N", help="Time for the whole command.")]
Steps = Annotated[int | None, Option(metavar="N", help="Optimizer steps.")]
Epochs = Annotated[int | None, Option(metavar="N", help="Passes over the data.")]
Device = Annotated[str | None, Option(metavar="D", help="Such as cpu or cuda:1; by default CUDA if present.")]


def parse_settings(pairs: list[str] | None) -> dict[str, Any]:
    """`--set` pairs, with their values read as YAML."""
    import yaml

    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not value.strip():
            raise UserError(f"--set takes KEY=VALUE, not {pair!r}")
        try:
            settings[key.strip()] = yaml.safe_load(value)
        except yaml.YAMLError:
            raise UserError(f"--set {key}: {value!r} is not a YAML value") from None
    return settings
