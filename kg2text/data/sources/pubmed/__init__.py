"""Searching PubMed and fetching the hits as examples."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from kg2text.data.example import Example, as_text
from kg2text.data.readers.base import Dropped, ReaderOutput, document
from kg2text.data.readers.collector import Collector
from kg2text.data.sources.pubmed.client import Client, ServiceError
from kg2text.data.sources.pubmed.journal import Article, Journal
from kg2text.data.sources.pubmed.search import find_pmids
from kg2text.errors import UserError
from kg2text.io.progress import progress_bar

__all__ = ["fetch_pubmed"]

logger = logging.getLogger(__name__)

BATCH = 200


def fetch_pubmed(
    query: str,
    email: str | None = None,
    *,
    api_key: str | None = None,
    limit: int | None = None,
    journal: str | os.PathLike[str] | None = None,
    url: str | None = None,
) -> list[Example]:
    """Searches PubMed, and returns the hits that have an abstract and keywords, with their PMIDs as ids.

    Args:
        query: The search, written as in PubMed's search box.
        email: Your e-mail address, which NCBI requires. By default the variable `NCBI_EMAIL`.
        api_key: An NCBI key, which allows 10 requests a second instead of 3. By default `NCBI_API_KEY`.
        limit: Fetches only the first so many hits.
        journal: A file that keeps the progress, from which the same call resumes. Delete it to start anew.
        url: The address of NCBI's E-utilities or a mirror. By default `KG2TEXT_EUTILS_URL`, or else NCBI's.

    Raises:
        UserError: The query has no hits, or the service refuses it or keeps failing.
    """
    try:
        query = as_text(query)
    except ValueError as error:
        raise UserError(f"the query: {error}") from None
    if not query:
        raise UserError("the query is empty")
    if limit is not None and limit < 1:
        raise UserError(f"--limit is at least 1, not {limit}")
    client = Client(
        email or os.environ.get("NCBI_EMAIL", ""),
        api_key or os.environ.get("NCBI_API_KEY", ""),
        url or os.environ.get("KG2TEXT_EUTILS_URL", ""),
    )
    progress = Journal(Path(journal) if journal else None, query, limit)
    pmids = progress.pmids()
    if pmids is None:
        pmids = find_pmids(client, query, limit)
        progress.start(pmids)

    collector = Collector()
    try:
        collector.add(_items(client, progress, pmids), "PubMed")
    except ServiceError as error:
        raise UserError(f"{error}; run it again to resume" if journal else str(error)) from None
    try:
        return collector.finish("PubMed")
    except UserError:
        progress.discard()  # Nothing in it is worth resuming, and it would stand in the next query's way.
        raise


def _items(client: Client, journal: Journal, pmids: list[str]) -> Iterator[ReaderOutput]:
    done = 0
    for size, articles in journal.batches():
        yield from _batch_items(pmids[done : done + size], articles)
        done += size
    if done:
        logger.info("resuming after %s of %s records", f"{done:,}", f"{len(pmids):,}")
    with progress_bar() as bar:
        task = bar.add_task("fetching", total=len(pmids), completed=done)
        for start in range(done, len(pmids), BATCH):
            batch = pmids[start : start + BATCH]
            articles = client.fetch(batch)
            journal.add(start, len(batch), articles)
            yield from _batch_items(batch, articles)
            bar.advance(task, len(batch))


def _batch_items(asked: list[str], articles: list[Article]) -> Iterator[ReaderOutput]:
    for pmid, keywords, text in articles:
        yield document(f"PMID {pmid}", keywords, text, pmid)
    for _ in set(asked) - {pmid for pmid, _, _ in articles}:
        yield Dropped("that PubMed did not send")
