"""`kg2text pubmed`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli.terminal import say
from kg2text.io.output import check_output, is_file, write_records


def pubmed(
    query: Annotated[str, Argument(metavar="QUERY", help="The search, written as in PubMed's search box.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Write to this file instead of standard output. A fetch can then resume."
        ),
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Fetch only the first N hits.")] = None,
    email: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Your e-mail address, which NCBI requires; NCBI_EMAIL also sets it."),
    ] = None,
) -> None:
    """Fetch abstracts and their keywords from PubMed.

    An API key in NCBI_API_KEY raises the rate from 3 to 10 requests a second.
    """
    from kg2text.data.sources.pubmed import fetch_pubmed

    check_output(out, [])
    journal = _journal_for(out)
    try:
        examples = fetch_pubmed(query, email, limit=limit, journal=journal)
        write_records((example.to_dict() for example in examples), out)
    except KeyboardInterrupt:
        if journal and journal.exists():
            say("interrupted; run the same command again to resume")
        raise
    if journal:
        journal.unlink(missing_ok=True)


def _journal_for(out: Path | None) -> Path | None:
    """Returns the file beside the output that keeps the progress. A pipe or a device has none."""
    if out is None or not is_file(out):
        return None
    return out.with_name(f"{out.name}.resume")
