"""What a graph says about one entity, in sentences that are each checked against their triples."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from kg2text.data.example import Example
from kg2text.data.prediction import Prediction
from kg2text.errors import UserError
from kg2text.faithfulness import BLANK, KnownNames, Support
from kg2text.generation.generator import Generator
from kg2text.generation.lexicon import words_of
from kg2text.linking import load_graph
from kg2text.linking.graph import GraphSource
from kg2text.linking.keywords import link_exactly

Fact = tuple[str, str, str]

MOST_FACTS, GROUP_SIZE = 12, 3
# A wording may have this many words more per fact than the plain statement. More is about something else.
SPARE_WORDS = 12
LINKING_WORDS = frozenset(words_of("a an the is are has have its it and of for as 的 是 有 和 为"))
LISTING_WORDS = frozenset(words_of("and a an the 和"))
# Relations that say what a medicine is for, and so come first.
PURPOSES = ("treats", "indication", "indications", "治疗", "适应症", "适应证")


@dataclass(frozen=True)
class Sentence:
    """`plain` says that the model's wording failed the check, so that the text only lists the triples."""

    text: str
    triples: list[Fact]
    plain: bool


@dataclass(frozen=True)
class Description:
    """Triples hold display names here, not keys."""

    entity: str
    sentences: list[Sentence]
    left_out: list[Fact]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"text": self.text}


def describe(
    generator: Generator, name: str, graph: GraphSource, max_triples: int = MOST_FACTS
) -> Description:
    """States up to `max_triples` of an entity's facts, chosen across its relations.

    Args:
        generator: A model that was trained to word a few triples.
        graph: As for `load_graph`.
    """
    if max_triples < 1:
        raise UserError(f"a description has at least one triple, not {max_triples}")
    index = load_graph(graph)
    (link,) = link_exactly([name], index)
    entity = index.label(link.entity)
    around = ((index.label(s), p, index.label(o)) for s, p, o in index.neighbourhood(link.entity))
    if not (facts := list(dict.fromkeys(around))):
        raise UserError(f"the graph has no triple of {entity!r}")

    examples = [Example.model_validate({"triples": group}) for group in plan(entity, facts[:max_triples])]
    neighbours = KnownNames(dict.fromkeys(name for fact in facts for name in fact[::2]))
    sentences = []
    for example, prediction in zip(examples, generator.generate(examples, grounding=True), strict=True):
        plain = state_plainly(example.triples)
        learnt = generator.lexicon.wordings.get(example.triples[0][1])
        sound = _has_no_finding(prediction, example, neighbours) and _keeps_relation(
            prediction, example, learnt
        )
        sentences.append(Sentence(prediction.text if sound else plain, list(example.triples), not sound))
    return Description(entity, sentences, facts[max_triples:])


def plan(entity: str, facts: Sequence[Fact]) -> list[list[Fact]]:
    """Groups of a few facts with one relation and direction, so that none can take another's relation."""
    alike: dict[tuple[str, bool], list[Fact]] = {}
    for fact in facts:
        alike.setdefault((fact[1], fact[0] == entity), []).append(fact)
    ordered = sorted(alike.values(), key=lambda same: same[0][1].lower() not in PURPOSES)
    return [same[n : n + GROUP_SIZE] for same in ordered for n in range(0, len(same), GROUP_SIZE)]


def state_plainly(group: Sequence[Fact]) -> str:
    subjects, relations, objects = ("; ".join(dict.fromkeys(column)) for column in zip(*group, strict=True))
    return f"{subjects} — {relations}: {objects}."


def _has_no_finding(prediction: Prediction, example: Example, neighbours: KnownNames) -> bool:
    if prediction.truncated or BLANK in prediction.text or any(prediction.findings.values()):
        return False
    # Those findings know the run's names, and not the graph's.
    return not Support(example, neighbours).unsupported_names(prediction.text)


def _keeps_relation(prediction: Prediction, example: Example, learnt: Collection[str] | None) -> bool:
    """The checker does not read relations, and a model may word one as another: an agonist "inhibits".

    Args:
        learnt: The words that the training texts have for the relation, if they have it.
    """
    words, given = words_of(prediction.text), words_of(state_plainly(example.triples))
    if len(words) > len(given) + SPARE_WORDS * len(example.triples):
        return False
    if not set(words) <= {*given, *LINKING_WORDS, *(learnt or ())}:
        return False
    if learnt is not None:
        return True
    # A new relation must read "subjects, its own words, objects", with each side a mere list.
    subjects, own = {subject for subject, _, _ in example.triples}, set(words_of(example.triples[0][1]))
    spans = [span for span in prediction.spans if span["kind"] == "entity"]
    sides = [span["source"] not in subjects for span in spans]
    return (
        sides == sorted(sides)
        and own - LINKING_WORDS <= set(words)
        and all(
            LISTING_WORDS.issuperset(words_of(prediction.text[left["end"] : right["start"]]))
            for left, right in pairwise(spans)
            if (left["source"] in subjects) == (right["source"] in subjects)
        )
    )
