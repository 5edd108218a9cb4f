"""Making one input from keywords that a user typed, and adding links to an example.

A typed keyword links only by its name, an alias or a variant. Similar names are suggested and never taken.
"""

import logging
from collections.abc import Iterable, Sequence

from kg2text.data.example import Example, KeywordLink
from kg2text.data.readers import read_examples
from kg2text.errors import UserError
from kg2text.linking.graph import GraphSource, load_graph
from kg2text.linking.index import GraphIndex
from kg2text.linking.linker import Linker

logger = logging.getLogger(__name__)

# The relation from a keyword to an entity that has another name, as in MedWriter.
FUZZY_RELATION = "fuzzy matching"
NEIGHBOURHOOD_SIZE = 8


def link_keywords(keywords: Sequence[str], graph: GraphSource, max_triples: int | None = None) -> Example:
    """An input with the triples between these keywords, or with the neighbourhood of a single one.

    Args:
        keywords: Names of the graph's entities.
        graph: Files, a saved index or a graph in memory, as `load_graph` takes, or what it returned.
        max_triples: The most triples to take around a single keyword. By default it is 8.

    Raises:
        UserError: A keyword is not a name, an alias or a variant of exactly one entity.
    """
    size = NEIGHBOURHOOD_SIZE if max_triples is None else max_triples
    if size < 1:
        raise UserError(f"a neighbourhood has at least one triple, not {size}")
    [example] = read_examples([{"keywords": keywords}])
    index = load_graph(graph)
    links = link_exactly(example.keywords, index)
    entities = {link.entity for link in links}
    if len(entities) > 1:
        triples = index.between(entities)
    else:
        around = index.neighbourhood(links[0].entity)
        triples = around[:size]
        if len(around) > size:
            logger.info("using %d of its %s triples; --max-triples changes that", size, f"{len(around):,}")
    for subject, relation, object_ in triples:
        logger.info("  %s | %s | %s", index.label(subject), relation, index.label(object_))
    joined = {key for triple in triples for key in (triple[0], triple[2])}
    for link in links:
        if link.entity not in joined:
            others = " with the other keywords" if len(entities) > 1 else ""
            logger.warning("the graph has no triple of %r%s, so no fact backs it", link.keyword, others)
    return with_links(example, links, triples, index)


def link_exactly(keywords: Sequence[str], index: GraphIndex) -> list[KeywordLink]:
    """Links every keyword by its name, an alias or a variant, or raises a `UserError` with suggestions."""
    linker = Linker(index, "variants")
    if unknown := [_refusal(keyword, linker) for keyword in keywords if not linker.link(keyword)]:
        raise UserError("\n".join(unknown))
    links = [link.to_record() for link in map(linker.link, keywords) if link]
    for link in links:
        logger.info("linked %r to %r (%s)", link.keyword, index.label(link.entity), link.method)
    return links


def with_links(
    example: Example, links: Sequence[KeywordLink], triples: Iterable[tuple[str, str, str]], index: GraphIndex
) -> Example:
    """Adds the graph's triples, and one from each keyword that is not its entity's name to that entity.

    The example's own triples stay, and so do its earlier links.
    """
    fuzzy = [(link.keyword, FUZZY_RELATION, link.entity) for link in links if link.method != "exact"]
    added = [*triples, *fuzzy]
    keys = (key for subject, _, object_ in added for key in (subject, object_))
    labels = {key: index.labels[key] for key in keys if key in index.labels}
    changes = {
        "triples": tuple(dict.fromkeys([*example.triples, *added])),
        "labels": labels | example.labels,
        "links": tuple(dict.fromkeys([*example.links, *links])),
    }
    return example.model_copy(update=changes)


def _refusal(keyword: str, linker: Linker) -> str:
    index = linker.index
    if same := index.named(keyword):
        return f"{keyword!r} names several entities: {', '.join(index.entities[number] for number in same)}"
    if similar := dict.fromkeys(map(index.label, linker.suggest(keyword))):
        return f"the graph has no entity {keyword!r}; similar names: {', '.join(map(repr, similar))}"
    return f"the graph has no entity {keyword!r}, and no similar name; --aliases adds synonyms"
