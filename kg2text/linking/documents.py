"""Linking a corpus, as in section 3.1 of MedWriter, and saying how much of it was linked."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from kg2text.data.example import Example, KeywordLink
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.errors import UserError
from kg2text.io.progress import progress_bar
from kg2text.linking.graph import GraphSource, Paths, load_graph
from kg2text.linking.keywords import with_links
from kg2text.linking.linker import Linker
from kg2text.text.names import normalize

logger = logging.getLogger(__name__)

UNLINKED_SHOWN = 10


def link(
    documents: CorpusSource,
    graph: GraphSource,
    *,
    mappings: Paths = (),
    aliases: Paths = (),
    matcher: str = "auto",
    threshold: float | None = None,
    guards: bool = True,
    drop_common: float | None = None,
    min_triples: int = 0,
    encoding: str | None = None,
) -> list[Example]:
    """Adds to each document the graph's triples between its keywords. Coverage goes to the log.

    Args:
        documents: Any corpus that `read_examples` takes. At least one document needs keywords.
        graph: Files, a saved index or a graph in memory, as `load_graph` takes, or what it returned.
        mappings: Shipped names or YAML files, for tables that are not plain triples.
        aliases: Tables of synonyms.
        matcher: How to score similar names: `rapidfuzz` (which `auto` means) or `wmd`. `exact` and
            `variants` stop before similar names.
        threshold: The score that a similar name must exceed. By default it is the matcher's own.
        guards: Whether to rule out similar names that may mean something else. Without the guards the
            score alone decides, and many links are wrong.
        drop_common: Removes the keywords that more than this share of the documents have.
        min_triples: Leaves out the documents that get fewer of the graph's triples.
        encoding: The encoding of the documents and of the graph's tables. By default it is UTF-8.
    """
    if drop_common is not None and not 0 < drop_common < 1:
        raise UserError(f"common keywords are those above a share between 0 and 1, not {drop_common:g}")
    examples = read_documents(documents, encoding)
    index = load_graph(graph, mappings, aliases, encoding)
    texts = [text for example in examples for text in example.text or example.keywords]
    linker = Linker(index, matcher, threshold, guards, texts)
    if not guards:
        logger.warning("without the guards, a keyword can link to its opposite or to another drug")
    if drop_common is not None:
        examples = _without_common(examples, drop_common)

    uses = Counter(keyword for example in examples for keyword in dict.fromkeys(example.keywords))
    links = _link_all(linker, uses)
    linked, triple_counts = [], []
    for example in examples:
        own = [links[keyword] for keyword in example.keywords if keyword in links]
        triples = index.between(link.entity for link in own)
        triple_counts.append(len(triples))
        if len(triples) >= min_triples:
            linked.append(with_links(example, own, triples, index))
    _report(uses, links, triple_counts)
    if not linked:
        raise UserError(f"no document gets as many triples as --min-triples {min_triples}")
    if left_out := len(examples) - len(linked):
        logger.info("documents left out for --min-triples %d: %s", min_triples, f"{left_out:,}")
    return linked


def read_documents(documents: CorpusSource, encoding: str | None = None) -> list[Example]:
    """Reads a corpus, and refuses one without keywords."""
    examples = read_examples(documents, encoding)
    if not any(example.keywords for example in examples):
        raise UserError("no document has keywords, so there is nothing to link")
    return examples


def _without_common(examples: Sequence[Example], share: float) -> list[Example]:
    """Removes the keywords of more than this share of the examples, and the examples left with no input."""
    counts = Counter(name for example in examples for name in dict.fromkeys(map(normalize, example.keywords)))
    common = {name: count for name, count in counts.most_common() if count > share * len(examples)}
    written = {normalize(keyword): keyword for example in examples for keyword in example.keywords}
    listing = _listing((written[name], count) for name, count in common.items())
    logger.info("keywords dropped as too common: %s", listing or "none")
    kept = []
    for example in examples:
        keywords = tuple(keyword for keyword in example.keywords if normalize(keyword) not in common)
        if keywords or example.names:
            kept.append(example.model_copy(update={"keywords": keywords}))
    if not any(example.keywords for example in kept):
        raise UserError(f"every keyword is in more than {share:g} of the documents; raise --drop-common")
    if len(kept) < len(examples):
        logger.info("documents left out for having no other keyword: %s", f"{len(examples) - len(kept):,}")
    return kept


def _link_all(linker: Linker, keywords: Iterable[str]) -> dict[str, KeywordLink]:
    with progress_bar() as bar:
        found = map(linker.link, bar.track(list(keywords), description="linking"))
        return {link.keyword: link.to_record() for link in found if link}


def _report(uses: Counter[str], links: Mapping[str, KeywordLink], triple_counts: Sequence[int]) -> None:
    methods = Counter(link.method for link in links.values()).most_common()
    by_method = "".join(f", {count:,} {method}" for method, count in methods)
    logger.info("distinct keywords linked: %s%s", _share(len(links), len(uses)), by_method)
    logger.info("uses of keywords linked: %s", _share(sum(uses[name] for name in links), uses.total()))
    covered = sum(count > 0 for count in triple_counts)
    mean = f", {sum(triple_counts) / covered:.1f} triples each" if covered else ""
    logger.info("documents with a triple of the graph: %s%s", _share(covered, len(triple_counts)), mean)
    if unlinked := [(name, count) for name, count in uses.most_common() if name not in links]:
        logger.info("most frequent unlinked keywords: %s", _listing(unlinked[:UNLINKED_SHOWN]))


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})"


def _listing(counts: Iterable[tuple[str, int]]) -> str:
    return "; ".join(f"{name} ({count:,})" for name, count in counts)
