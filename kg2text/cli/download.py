"""`kg2text download`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.text.printing import printable


def download(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="The corpora to fetch: webnlg, dart or agenda; all by default."),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The folder in which each corpus gets a folder.")] = Path(
        "corpora"
    ),
    mirror: Annotated[
        str | None,
        Option(metavar="URL", help="Fetch from this server instead of GitHub; KG2TEXT_MIRROR also sets it."),
    ] = None,
) -> None:
    """Fetch public corpora: WebNLG, DART and AGENDA.

    The credit and licence of each are printed, and files are checked against the hashes on record.
    """
    from kg2text.data.sources import download as corpora
    from kg2text.data.sources.download.catalogue import catalogue

    wanted = [corpora.find_corpus(name) for name in names] if names else catalogue()
    for corpus in wanted:
        # The terms come first, so that they are shown even if only some of the files arrive.
        print(printable(f"{out / corpus.folder}\n  credit: {corpus.credit}\n  licence: {corpus.licence}"))
        corpora.download(corpus.name, out, mirror)
