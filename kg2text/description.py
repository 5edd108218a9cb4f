"""What a graph says about one entity, in sentences that are each checked against their triples."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from kg2text.data.example import Example
from kg2text.data.prediction import Prediction
from kg2text.errors import UserError
from kg2text.faithfulness import BLANK, KnownNames, Support
from kg2text.faithfulness.text import FUNCTION_WORDS, keys_of
from kg2text.generator import Generator
from kg2text.linking import load_graph
from kg2text.linking.graph import GraphSource
from kg2text.linking.keywords import link_exactly

Fact = tuple[str, str, str]

MOST_FACTS, GROUP_SIZE = 12, 3
# A wording may have this many words more per fact than the plain statement. More is about something else.
SPARE_WORDS = 12
LINKING_WORDS = keys_of("a an the is are has have its it and of for as 的 是 有 和 为")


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
    sentences = []
    for example, prediction in zip(examples, generator.generate(examples, grounding=True), strict=True):
        plain = state_plainly(example.triples)
        sound = _is_sound(prediction, example, plain, generator.knowledge.relations, _names_in(facts))
        sentences.append(Sentence(prediction.text if sound else plain, list(example.triples), not sound))
    return Description(entity, sentences, facts[max_triples:])


def plan(entity: str, facts: Sequence[Fact]) -> list[list[Fact]]:
    """Groups of a few facts with one relation and direction, so that none can take another's relation."""
    alike: dict[tuple[str, bool], list[Fact]] = {}
    for fact in facts:
        alike.setdefault((fact[1], fact[0] == entity), []).append(fact)
    return [same[n : n + GROUP_SIZE] for same in alike.values() for n in range(0, len(same), GROUP_SIZE)]


def state_plainly(group: Sequence[Fact]) -> str:
    subjects, relations, objects = ("; ".join(dict.fromkeys(column)) for column in zip(*group, strict=True))
    return f"{subjects} — {relations}: {objects}."


def _names_in(facts: Sequence[Fact]) -> KnownNames:
    return KnownNames(dict.fromkeys(name for subject, _, object_ in facts for name in (subject, object_)))


def _is_sound(
    prediction: Prediction, example: Example, plain: str, practised: frozenset[str], others: KnownNames
) -> bool:
    text = prediction.text
    # The prediction's findings know the run's names; the entity's other neighbours are checked here.
    if prediction.truncated or BLANK in text or any(prediction.findings.values()):
        return False
    if Support(example, others).unsupported_names(text):
        return False
    words, plain_words = _words(text), _words(plain)
    if len(words) > len(plain_words) + SPARE_WORDS * len(example.triples):
        return False
    relation = example.triples[0][1]
    if relation in practised:
        return True
    # The checker does not read relations, and a model words a new one as any that it knows: an agonist
    # "inhibits". So it must use the relation's words and no others, and keep subject before object.
    starts = {
        span["source"]: span["start"] for span in reversed(prediction.spans) if span["kind"] == "entity"
    }
    in_order = all(starts.get(s, len(text)) < starts.get(o, 0) for s, _, o in example.triples)
    own = set(_words(relation)) - FUNCTION_WORDS
    return in_order and own <= set(words) <= {*plain_words, *LINKING_WORDS}


def _words(text: str) -> list[str]:
    return [key for key in keys_of(text) if key.isalnum()]
