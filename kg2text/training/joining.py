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

# A corpus of single triples still gets joined inputs of this many.
FEWEST_ALLOWED = 3
ATTEMPTS = 8
# After each partner, the chance of looking for another.
ANOTHER = 0.4


class Joining:
    """Draws partners among the training texts. A joined input is no larger than the largest of the corpus."""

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
        _, relation, _ = random.choice(example.triples)
        candidates = self.by_relation.get(relation, [])
        parts = [(example, example.text[0])]
        for partner, text in random.sample(candidates, min(ATTEMPTS, len(candidates))):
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
