"""What a fetch has got so far, on disk: a line for the search, then a line for each batch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from kg2text.errors import UserError
from kg2text.io.atomic import write_text

Article: TypeAlias = tuple[str, list[str], str]  # PMID, keywords, abstract.


class Journal:
    """The progress of one fetch, from which it can resume.

    It holds the PMIDs themselves, since a search kept on NCBI's history server expires within hours.
    Without a path it keeps nothing.
    """

    def __init__(self, path: Path | None, query: str, limit: int | None) -> None:
        self._path, self._search = path, {"query": query, "limit": limit}

    def pmids(self) -> list[str] | None:
        """The hits of the search, if it has been made."""
        if not (self._path and self._path.exists()):
            return None
        try:
            with self._path.open("rb") as file:
                first = json.loads(file.readline())
            query, limit, pmids = first["query"], first["limit"], list(first["pmids"])
        except (ValueError, KeyError, TypeError):
            raise UserError(
                f"{self._path}: not the record of a fetch; remove it or write elsewhere"
            ) from None
        if {"query": query, "limit": limit} != self._search:
            raise UserError(
                f"{self._path} holds an unfinished fetch of {query!r} with "
                f"{f'--limit {limit}' if limit else 'no --limit'}; repeat that to resume, or remove the file"
            )
        return pmids

    def start(self, pmids: list[str]) -> None:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_text(self._path, json.dumps(self._search | {"pmids": pmids}) + "\n")

    def batches(self) -> Iterator[tuple[int, list[Article]]]:
        """The number of PMIDs asked for and the articles received, for each batch in order.

        The file is cut at the first line that is torn or out of turn, so that the rest is fetched again.
        """
        if not self._path:
            return
        with self._path.open("rb+") as file:
            end, done = len(file.readline()), 0
            for line in file:
                try:
                    start, size, articles = json.loads(line)
                except (ValueError, TypeError):
                    break
                if start != done or not line.endswith(b"\n"):
                    break
                yield size, articles
                end, done = end + len(line), done + size
            file.truncate(end)

    def add(self, start: int, size: int, articles: list[Article]) -> None:
        if self._path:
            with self._path.open("ab") as file:
                file.write(json.dumps([start, size, articles]).encode() + b"\n")

    def discard(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
