"""The size and shape of a corpus, with the rows of MedWriter's Table 1."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

from kg2text.data.example import Example
from kg2text.text.scripts import has_unspaced
from kg2text.text.segmentation import words

TOP_RELATIONS = 10


def corpus_statistics(examples: Sequence[Example]) -> dict[str, Any]:
    """Returns what `kg2text stats --json` prints. Words are lower-cased; in Chinese each character is one.

    Repeats within an example count once, as they do in its graph. Entities are told apart by key.
    """
    graphs = [example.graph for example in examples]
    triples = [graph.triples for graph in graphs]
    entities = [graph.entities for graph in graphs]
    keywords = [set(example.keywords) for example in examples]
    relations = Counter(relation for own in triples for _, relation, _ in own)
    texts = [words(text) for example in examples for text in example.text]
    found = [_mentions(text, name) for e in examples for name in set(e.names) for text in e.text]
    return {
        "examples": len(examples),
        "texts": len(texts),
        "examples_without_text": sum(not example.text for example in examples),
        "lone_entities": sum(len(graph.lone_entities) for graph in graphs),
        "distinct": {
            "keywords": len(set().union(*keywords)),
            "entities": len(set().union(*entities)),
            "relations": len(relations),
            "triples": len(set().union(*triples)),
            "words": len(set().union(*texts)),
        },
        "names_in_text": sum(found) / len(found) if found else None,
        "per_example": {
            "triples": _spread([len(own) for own in triples]),
            "entities": _spread([len(own) for own in entities]),
            "keywords": _spread([len(own) for own in keywords]),
            "texts": _spread([len(example.text) for example in examples]),
            "words_per_text": _spread([len(text) for text in texts]),
        },
        "groups": dict(Counter(example.group for example in examples if example.group).most_common()),
        "top_relations": dict(relations.most_common(TOP_RELATIONS)),
    }


def _spread(counts: Sequence[int]) -> dict[str, float] | None:
    return {"min": min(counts), "median": median(counts), "max": max(counts)} if counts else None


def _mentions(text: str, name: str) -> bool:
    """Whether the name is in the text exactly, and not as part of a longer word or number."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if not _one_word(text[:start][-1:], name[0]) and not _one_word(name[-1], text[end : end + 1]):
            return True
        start = text.find(name, start + 1)
    return False


def _one_word(left: str, right: str) -> bool:
    return all(character.isalnum() and not has_unspaced(character) for character in (left, right))
