"""Putting links and their triples into an example."""

from collections.abc import Iterable, Sequence

from kg2text.data.example import Example, KeywordLink
from kg2text.linking.index import GraphIndex
from kg2text.linking.linker import FUZZY_RELATION, Link


def as_record(link: Link) -> KeywordLink:
    return KeywordLink(**link._asdict())


def with_links(
    example: Example, links: Sequence[KeywordLink], triples: Iterable[tuple[str, str, str]], index: GraphIndex
) -> Example:
    """Adds the graph's triples, and one from each keyword that is not its entity's name to that entity.

    The example's own triples stay, and so do its earlier links.
    """
    fuzzy = [(link.keyword, FUZZY_RELATION, link.entity) for link in links if link.method != "exact"]
    added = [*triples, *fuzzy]
    labels = {key: index.labels[key] for triple in added for key in triple[::2] if key in index.labels}
    changes = {
        "triples": tuple(dict.fromkeys([*example.triples, *added])),
        "labels": labels | example.labels,
        "links": tuple(dict.fromkeys([*example.links, *links])),
    }
    return example.model_copy(update=changes)
