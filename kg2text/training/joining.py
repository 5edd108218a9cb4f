"""Joining training examples that share a relation, so that only the edges tell who goes with what.

Few real examples use one relation twice. A model can then pair names by their kind, a person with the only
city, and never learns to follow an edge.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from random import Random

from kg2text.data.example import Example
from kg2text.generation.lexicon import LONGEST_WORDING
from kg2text.models.fact_tracking import ends_sentence
from kg2text.text.scripts import is_mostly_unspaced
from kg2text.text.segmentation import words

# A corpus of small graphs still gets joined inputs of this many.
FEWEST_ALLOWED = 5
ATTEMPTS = 8
# After each partner, the chance of looking for another.
ANOTHER = 0.4
# The chance that partners are given the example's own object. A model that has only seen one subject with
# several objects would take the other subjects of an object for more objects.
SAME_OBJECT = 0.4


class Joining:
    """Draws partners among the training texts.

    A joined input has no more triples than the corpus's largest, or than `FEWEST_ALLOWED`.
    """

    def __init__(self, pairs: Sequence[tuple[Example, str]]) -> None:
        self.most_triples = max([FEWEST_ALLOWED, *(len(example.triples) for example, _ in pairs)])
        self.by_relation: dict[str, list[tuple[Example, str]]] = defaultdict(list)
        for example, text in pairs:
            if len(example.triples) < self.most_triples and _is_wording(example, text):
                for relation in dict.fromkeys(relation for _, relation, _ in example.triples):
                    self.by_relation[relation].append((example, text))

    def __call__(self, example: Example, random: Random) -> Example:
        """An example that has one text, joined with others in a random order; itself if none fits."""
        if not _is_wording(example, example.text[0]):
            return example
        _, relation, object_ = random.choice(example.triples)
        shares_object = random.random() < SAME_OBJECT
        candidates = self.by_relation.get(relation, [])
        parts = [(example, example.text[0])]
        for partner, text in random.sample(candidates, min(ATTEMPTS, len(candidates))):
            if shares_object:
                partner, text = _with_object(partner, text, relation, object_, example.label(object_))
            size = len(partner.triples) + sum(len(part.triples) for part, _ in parts)
            if size <= self.most_triples and all(_are_apart(partner, part) for part, _ in parts):
                parts.append((partner, text))
                if random.random() >= ANOTHER:
                    break
        return example if len(parts) == 1 else _joined(random.sample(parts, len(parts)), random)


def _is_wording(example: Example, text: str) -> bool:
    """Whether the text is whole sentences that do little more than word the triples, unlike an abstract."""
    last_word = text.rsplit(maxsplit=1)[-1]
    closing = "".join(takewhile(lambda character: not character.isalnum(), reversed(last_word)))[::-1]
    return ends_sentence(closing) and 0 < len(words(text)) <= LONGEST_WORDING * len(example.triples)


def _with_object(example: Example, text: str, relation: str, key: str, label: str) -> tuple[Example, str]:
    """The example and its text with another object for `relation`, if the text spells the old one out."""
    old = next(object_ for _, name, object_ in example.triples if name == relation)
    old_label, graph = example.label(old), example.graph
    labels = (*map(graph.label, graph.entities), *graph.relations)
    is_distinct = sum(old_label in other for other in labels) == 1
    if text.count(old_label) != 1 or not is_distinct or key in graph.entities:
        return example, text
    changes = {
        "triples": tuple(
            (key if s == old else s, name, key if o == old else o) for s, name, o in example.triples
        ),
        "keywords": tuple(label if keyword == old_label else keyword for keyword in example.keywords),
        "entities": tuple(entity for entity in example.entities if entity != old),
        "labels": example.labels | {key: label},
    }
    return example.model_copy(update=changes), text.replace(old_label, label)


def _are_apart(first: Example, second: Example) -> bool:
    """Two texts about one subject would state its facts twice, or contradict each other."""
    subjects = [{example.label(subject) for subject, _, _ in example.triples} for example in (first, second)]
    keys = [{*example.graph.entities} for example in (first, second)]
    same_names = all(first.label(key) == second.label(key) for key in keys[0] & keys[1])
    return same_names and subjects[0].isdisjoint(subjects[1])


def _joined(parts: Sequence[tuple[Example, str]], random: Random) -> Example:
    examples, texts = zip(*parts, strict=True)
    triples = [triple for example in examples for triple in example.triples]
    separator = "" if is_mostly_unspaced(texts[0]) else " "
    return examples[0].model_copy(
        update={
            # A model that reads the triples in order must not learn the pairs from that.
            "triples": tuple(random.sample(triples, len(triples))),
            "keywords": tuple(dict.fromkeys(keyword for example in examples for keyword in example.keywords)),
            "entities": tuple(dict.fromkeys(key for example in examples for key in example.entities)),
            "labels": {key: label for example in examples for key, label in example.labels.items()},
            "text": (separator.join(texts),),
        }
    )
