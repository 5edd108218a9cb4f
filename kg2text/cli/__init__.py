"""The `kg2text` command. Each command imports slow modules inside its function, to keep --help quick."""

import io
import sys
from collections.abc import Sequence

import typer

from kg2text.cli import (
    check,
    compare,
    convert,
    demo,
    describe,
    download,
    draw,
    evaluate,
    generate,
    keywords,
    link,
    pubmed,
    report,
    split,
    stats,
    train,
)
from kg2text.cli.terminal import log_to_stderr, say
from kg2text.errors import UserError

app = typer.Typer(
    help="Train and run models that turn knowledge graphs into text.",
    no_args_is_help=True,
    add_completion=False,
    # Plain help starts faster, and a usage error never reads the user's words as markup.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    download.download,
    convert.convert,
    pubmed.pubmed,
    keywords.keywords,
    link.link,
    split.split,
    train.train,
    generate.generate,
    describe.describe,
    evaluate.evaluate,
    check.check,
    report.report,
    compare.compare,
    stats.stats,
    draw.draw,
):
    app.command()(command)


def main(args: Sequence[str] | None = None) -> None:
    """Runs a command and exits. A mistake that the user can put right gives one message and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Results are data, whatever the locale.
    try:
        with log_to_stderr():
            app(args, prog_name="kg2text")  # Typer itself ends quietly on a closed pipe.
    except (UserError, OSError) as error:
        say(f"error: {_describe(error)}")
        sys.exit(2)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
