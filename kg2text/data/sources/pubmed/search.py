"""Every PMID that a query matches, although one search reaches only the first 9,999."""

import logging
from collections.abc import Iterator
from datetime import date, timedelta

from kg2text.data.sources.pubmed.client import Client, Hits
from kg2text.errors import UserError

logger = logging.getLogger(__name__)

CAP = 9999
_EARLIEST = date(1700, 1, 1)  # Old records count as entered when they were published.


def find_pmids(client: Client, query: str, limit: int | None) -> list[str]:
    """Lists the distinct PMIDs of the hits. Past the cap they come by date of entry, latest period first."""
    hits = client.search(query, min(limit or CAP, CAP))
    for warning in hits.warnings:
        logger.warning("PubMed: %s", warning)
    if not hits.total:
        raise UserError(f"PubMed has no hits for {query!r}")
    wanted = min(hits.total, limit or hits.total)
    share = "" if wanted == hits.total else f"the first {wanted:,} of "
    logger.info("fetching %s%s hits", share, f"{hits.total:,}")

    if wanted <= CAP:
        pmids = dict.fromkeys(_pages(client, query, hits, wanted, None))
    else:
        pmids = {}
        for pmid in _by_period(client, query, _EARLIEST, date.today() + timedelta(days=366)):
            pmids[pmid] = None
            if len(pmids) == limit:
                break
    if not pmids:
        raise UserError(f"PubMed counted {hits.total:,} hits and listed none; try again later")
    if len(pmids) < wanted:
        logger.warning("PubMed listed only %s of these %s hits", f"{len(pmids):,}", f"{wanted:,}")
    return list(pmids)


def _by_period(client: Client, query: str, first: date, last: date) -> Iterator[str]:
    hits = client.search(query, CAP, period=(first, last))
    if hits.total <= CAP:
        yield from _pages(client, query, hits, hits.total, (first, last))
    elif first == last:
        raise UserError(
            f"{hits.total:,} hits entered PubMed on {first}, and one search reaches only {CAP:,}; "
            "divide the query into narrower ones"
        )
    else:
        middle = first + (last - first) // 2
        yield from _by_period(client, query, middle + timedelta(days=1), last)
        yield from _by_period(client, query, first, middle)


def _pages(client: Client, query: str, hits: Hits, count: int, period: tuple[date, date] | None) -> list[str]:
    """The first `count` PMIDs. One reply should hold them all, but the service may send fewer."""
    pmids = page = hits.pmids
    while page and len(pmids) < count:
        page = client.search(query, count - len(pmids), start=len(pmids), period=period).pmids
        pmids = pmids + page
    return pmids[:count]
