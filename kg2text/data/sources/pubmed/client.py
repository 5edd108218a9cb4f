"""Requests to NCBI's E-utilities.

Bio.Entrez builds them and keeps the rate. It does not read the replies, as its parser downloads DTDs.
"""

import io
import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from http.client import HTTPException
from typing import IO, Any, NamedTuple, TypeVar
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from xml.etree.ElementTree import Element

from kg2text.data.readers import pubmed_xml
from kg2text.data.sources.pubmed.journal import Article
from kg2text.errors import UserError, import_extra
from kg2text.io.xml_parsing import stream_elements

logger = logging.getLogger(__name__)

NCBI_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
TIMEOUT = 120  # Seconds of silence.
PAUSES = (1, 2, 4, 8, 16)  # Seconds before each further try.
LONGEST_PAUSE = 300

_REPLY = "the reply"
_COMPLAINTS = {
    "PhraseNotFound": "found nowhere",
    "QuotedPhraseNotFound": "found nowhere as a phrase",
    "FieldNotFound": "no such field",
    "PhraseIgnored": "ignored",
}
_ENTREZ_LOCK = threading.Lock()
_T = TypeVar("_T")


class ServiceError(UserError):
    """The service refused a request, or kept failing."""


class Hits(NamedTuple):
    total: int
    pmids: list[str]
    warnings: list[str]


class Client:
    """Makes requests, and retries passing faults with growing pauses. No message holds the API key."""

    def __init__(self, email: str, api_key: str = "", url: str = "") -> None:
        self._entrez: Any = import_extra("Bio.Entrez", "pubmed")
        self._email, self._key, self._url = email.strip(), api_key.strip(), (url or NCBI_URL).rstrip("/")
        if not re.fullmatch(r"[!-?A-~]+@[!-?A-~]+", self._email):
            problem = (
                f"{self._email!r} is not an e-mail address" if self._email else "NCBI asks who is calling"
            )
            raise UserError(f"{problem}: give your address with --email, or in NCBI_EMAIL")
        if not re.fullmatch(r"[A-Za-z0-9_-]*", self._key):  # Escaped in a URL, it could not be found to hide.
            raise UserError("the API key (NCBI_API_KEY) holds characters other than letters and digits")
        if not re.fullmatch(r"https?://[!-~]+", self._url):
            raise UserError(f"the URL of the E-utilities (KG2TEXT_EUTILS_URL) is not one: {self._url!r}")

    def search(self, query: str, count: int, start: int = 0, period: tuple[date, date] | None = None) -> Hits:
        """Lists `count` hits from `start`. `period` limits the day on which a record entered PubMed."""
        dates = {}
        if period:
            first, last = (day.isoformat().replace("-", "/") for day in period)
            dates = {"datetype": "edat", "mindate": first, "maxdate": last}
        return self._ask(self._entrez.esearch, _hits, term=query, retstart=start, retmax=count, **dates)

    def fetch(self, pmids: list[str]) -> list[Article]:
        """Fetches articles by their PMIDs, leaving out those that the service does not know."""
        return self._ask(self._entrez.efetch, _articles, id=pmids, retmode="xml")

    def _ask(self, utility: Callable[..., Any], parse: Callable[[IO[bytes]], _T], **parameters: Any) -> _T:
        parameters |= {"db": "pubmed", "tool": "kg2text", "email": self._email, "api_key": self._key or None}
        for pause in (*PAUSES, None):
            asked_pause = 0
            try:
                with self._configured_entrez(), utility(**parameters) as reply:
                    # Entrez wraps a reply in a decoder if it is labelled as plain text.
                    return parse(reply.buffer if isinstance(reply, io.TextIOWrapper) else reply)
            except HTTPError as error:
                with error:
                    fault, asked_pause = _describe(error), _retry_after(error)
                if error.code != 429 and error.code < 500:
                    pause = None
            except (OSError, HTTPException, UserError) as error:
                fault = str(getattr(error, "reason", error))
            # From here on the exception, which holds the URL and so the key, is no part of a traceback.
            fault = fault.replace(self._key, "[key]") if self._key else fault
            if pause is None:
                break
            pause = max(pause, asked_pause)
            logger.info("PubMed: %s; trying again in %d s", fault, pause)
            time.sleep(pause)
        raise ServiceError(f"PubMed: {fault}")

    @contextmanager
    def _configured_entrez(self) -> Iterator[None]:
        """Entrez has no setting for the address or a timeout, and would retry a 429 without a pause."""
        with _ENTREZ_LOCK:
            # If a later Entrez opens its requests in another way, this fails before anything is sent.
            saved = self._entrez.urlopen, self._entrez.max_tries
            self._entrez.urlopen, self._entrez.max_tries = self._open, 1
            try:
                yield
            finally:
                self._entrez.urlopen, self._entrez.max_tries = saved

    def _open(self, request: Request) -> Any:
        request.full_url = f"{self._url}/{request.full_url.rpartition('/')[2]}"
        return urlopen(request, timeout=TIMEOUT)


def _hits(reply: IO[bytes]) -> Hits:
    [root] = stream_elements(reply, (), _REPLY)
    _check(root, "eSearchResult")
    pmids = [(pmid.text or "").strip() for pmid in root.iterfind("IdList/Id")]
    if not all(number.isdecimal() for number in (root.findtext("Count", "").strip(), *pmids)):
        raise UserError(f"{_REPLY} lacks its count or a PMID")
    # PubMed leaves out the terms that it does not know, and answers for the rest.
    warnings = [
        f"{_COMPLAINTS[element.tag]}: {element.text}"
        for element in (*root.iterfind("ErrorList/*"), *root.iterfind("WarningList/*"))
        if element.tag in _COMPLAINTS
    ]
    return Hits(int(root.findtext("Count", "")), pmids, warnings)


def _articles(reply: IO[bytes]) -> list[Article]:
    articles = []
    for element in stream_elements(reply, pubmed_xml.ARTICLES, _REPLY):
        if element.tag in pubmed_xml.ARTICLES:
            articles.append(pubmed_xml.article_fields(element, _REPLY))
        else:
            _check(element, pubmed_xml.ROOT)
    return articles


def _check(root: Element, tag: str) -> None:
    """A failure may come with HTTP 200, even after some records."""
    if (error := next(root.iter("ERROR"), None)) is not None:
        raise UserError(" ".join((error.text or "an unnamed error").split()))
    if root.tag != tag:
        raise UserError(f"{_REPLY} is <{root.tag}>, not <{tag}>")


def _describe(error: HTTPError) -> str:
    """A JSON body repeats the key, so only the text of an <ERROR> is ever shown."""
    try:
        body = error.read(1 << 16).decode(errors="replace")
    except (OSError, HTTPException):
        body = ""
    if "API key invalid" in body:
        return "the API key was refused; check NCBI_API_KEY"
    if error.code == 429:
        return "too many requests (HTTP 429)"
    detail = re.search(r"<ERROR>([^<]*)</ERROR>", body)
    return f"HTTP {error.code}" + (f": {' '.join(detail[1].split())}" if detail else "")


def _retry_after(error: HTTPError) -> int:
    seconds = error.headers.get("Retry-After", "").strip()
    return min(int(seconds), LONGEST_PAUSE) if re.fullmatch(r"[0-9]{1,9}", seconds) else 0
