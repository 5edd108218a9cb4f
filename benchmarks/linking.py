"""How well and how fast keywords link: `english`, `chinese` or `scale`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer

import kg2text
from benchmarks.linking_chinese import chinese
from benchmarks.linking_scale import scale
from benchmarks.record import record
from kg2text.data.readers.pubtator import parse_pubtator
from kg2text.io.table_files import open_table
from kg2text.linking.linker import Link, Linker
from kg2text.linking.matchers import StringMatcher, WordMoverMatcher
from kg2text.text.names import normalize

DEFAULT_THRESHOLDS = {"rapidfuzz": StringMatcher.threshold, "wmd": WordMoverMatcher.threshold}
THRESHOLDS = [step / 100 for step in range(50, 100, 5)]
MIN_PRECISION = 90


class MentionSet:
    """The distinct mentions of one part of BC5CDR, ignoring case, with their gold MeSH ids."""

    def __init__(self, data: Path, name: str) -> None:
        with open_table(data / "mesh/terms.tsv") as table:
            self.ids = {term: mesh_id for _, (mesh_id, term) in table}
        self.index = kg2text.load_graph(data / "mesh/terms.tsv")
        documents = list(parse_pubtator(data / f"bc5cdr/CDR_{name}Set.PubTator.txt"))
        self.texts = [document.text for document in documents]
        self.gold: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        written: dict[str, str] = {}
        for mention in (mention for document in documents for mention in document.mentions):
            self.gold[written.setdefault(normalize(mention.text), mention.text)].add(mention.ids)
        self.exact = self.links("exact")

    def links(self, matcher: str, threshold: float | None = None, guards: bool = True) -> list[Link]:
        linker = Linker(self.index, matcher, threshold, guards, self.texts)
        return [link for link in map(linker.link, self.gold) if link]

    def right(self, links: Sequence[Link]) -> int:
        """Counts the right links. A mention that has several concepts, or none, cannot be linked right."""
        return sum((self.ids[link.entity],) in self.gold[link.keyword] for link in links)

    def score(self, links: Sequence[Link], threshold: float = 0) -> dict[str, float]:
        exact = {link.keyword for link in self.exact}
        inexact = [link for link in links if link.keyword not in exact and link.score > threshold]
        right = self.right(inexact)
        return {
            "inexact links": len(inexact),
            "right": right,
            "precision": round(100 * right / max(len(inexact), 1), 1),
            "gain over exact": round(100 * right / self.right(self.exact), 1),
        }


def english(data: Path) -> None:
    """BC5CDR's mentions to MeSH names. DATA is the folder with bc5cdr/ and mesh/."""
    train, test = MentionSet(data, "Training"), MentionSet(data, "Test")
    result: dict[str, Any] = {
        "mentions": len(test.gold),
        "exact": {"links": len(test.exact), "right": test.right(test.exact)},
        "default": test.score(test.links("auto")),
        "variants": test.score(test.links("variants")),
    }
    for matcher, default in DEFAULT_THRESHOLDS.items():
        for guards in (True, False):
            # The best candidate does not depend on the threshold, so one pass serves them all.
            tuning, found = (part.links(matcher, THRESHOLDS[0], guards) for part in (train, test))
            sweep = {threshold: train.score(tuning, threshold) for threshold in THRESHOLDS}
            safe = [threshold for threshold in sweep if sweep[threshold]["precision"] >= MIN_PRECISION]
            tuned = max(safe, key=lambda threshold: (sweep[threshold]["right"], threshold), default=None)
            result[matcher if guards else f"{matcher} without guards"] = {
                "default": {"threshold": default, **test.score(found, default)},
                "tuned": tuned and {"threshold": tuned, **test.score(found, tuned)},
                "training": {t: f"{s['right']} of {s['inexact links']}" for t, s in sweep.items()},
            }
    record("linking-english", result)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False)
    for command in (english, chinese, scale):
        app.command()(command)
    app()
