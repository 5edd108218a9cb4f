"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kg2text.errors import UserError

Data = Annotated[Path, Argument(metavar="DATA", help="A corpus: a file in any known format, or a folder.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Standard output by default.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of text files, such as gb18030; UTF-8 by default.")
]
SkipInvalid = Annotated[
    bool, Option("--skip-invalid", help="Leave out bad records and count them, instead of stopping.")
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="Of RDF labels or WebNLG references, if there are several.")
]
Valid = Annotated[Path | None, Option(metavar="DATA", help="By default a share of DATA is held out.")]
Recipe = Annotated[
    str | None,
    Option(
        metavar="NAME_OR_FILE",
        help="default, large, medwriter, medwriter-small, seq2seq, graphseq, t5-graph, t5-linear, "
        "gpt2-double-heads, or YAML.",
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


def reads_corpora(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command --encoding and --skip-invalid, which then hold wherever the named paths are read.

    A command that has either parameter itself is passed it too.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters
        if unknown := set(names) - set(own):
            raise TypeError(f"{command.__name__} has no parameter {unknown.pop()!r}")
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            for name, annotation, default in (
                ("encoding", Encoding, None),
                ("skip_invalid", SkipInvalid, False),
            )
            if name not in own
        ]

        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            from kg2text.data.readers.options import CorpusPath, Options

            for name in names:
                if arguments[name] is not None:
                    arguments[name] = CorpusPath(arguments[name])
                    arguments[name].options = Options(arguments["encoding"], arguments["skip_invalid"])
            command(**{name: arguments[name] for name in own})

        run.__signature__ = inspect.Signature([*own.values(), *added])  # type: ignore[attr-defined]
        run.__annotations__ = command.__annotations__ | {option.name: option.annotation for option in added}
        return run

    return decorate


def parse_settings(pairs: list[str] | None) -> dict[str, Any]:
    """KEY=VALUE pairs, with their values read as YAML."""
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
