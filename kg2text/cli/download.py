"""`kg2text download`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli.terminal import printable


def download(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="webnlg, dart or agenda; all by default.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Gets a folder for each corpus.")] = Path("corpora"),
    mirror: Annotated[
        str | None, Option(metavar="URL", help="In place of GitHub; or set KG2TEXT_MIRROR.")
    ] = None,
) -> None:
    """Fetch public corpora, check their hashes, and print their credit and licence."""
    from kg2text.data.sources import download as corpora
    from kg2text.data.sources.download.catalogue import catalogue

    for corpus in [corpora.find_corpus(name) for name in names] if names else catalogue():
        # First, so that the terms are shown even if only some of the files arrive.
        print(printable(f"{out / corpus.folder}\n  credit: {corpus.credit}\n  licence: {corpus.licence}"))
        corpora.download(corpus.name, out, mirror)
