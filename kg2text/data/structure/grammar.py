"""A small grammar: one sentence for each fact, in the active or the passive voice."""

import re
from collections.abc import Sequence
from random import Random

Fact = tuple[str, str, str]

# Each verb's present tense, which is the relation's name, and its participle.
VERBS = {
    "likes": "liked",
    "owns": "owned",
    "helps": "helped",
    "follows": "followed",
    "controls": "controlled",
}
COUNT = "has"
NUMBERS = ("one", "two", "three", "four", "five")

_PRESENT = {participle: present for present, participle in VERBS.items()}
_ACTIVE = re.compile(rf"(\w+) ({'|'.join(VERBS)}) (\w+)")
_PASSIVE = re.compile(rf"(\w+) is ({'|'.join(_PRESENT)}) by (\w+)")
_COUNT = re.compile(rf"(\w+) {COUNT} ({'|'.join(NUMBERS)})")


def made_up_names(count: int, random: Random) -> list[str]:
    """Distinct names of two or three syllables, which say nothing about their role."""
    names: dict[str, None] = {}
    while len(names) < count:
        syllables = (
            random.choice("bdgklmnprstv") + random.choice("aeiou") for _ in range(random.randint(2, 3))
        )
        names["".join(syllables).capitalize()] = None
    return list(names)


def write(facts: Sequence[Fact], random: Random) -> str:
    """The facts in a random order, each in a random voice."""
    sentences = []
    for subject, relation, object_ in random.sample(facts, len(facts)):
        if relation == COUNT or random.random() < 0.5:
            sentences.append(f"{subject} {relation} {object_}.")
        else:
            sentences.append(f"{object_} is {VERBS[relation]} by {subject}.")
    return " ".join(sentences)


def read(text: str) -> list[Fact | None]:
    """The fact that each sentence states, or None for one that is outside the grammar."""
    *sentences, unfinished = (sentence.strip() for sentence in text.split("."))
    return [*map(_read_sentence, sentences), *([None] if unfinished else [])]


def share_right(text: str, reference: str) -> float:
    """The reference's facts that the text states, over the sentences of the longer one. Only 1 is exact."""
    stated, wanted = read(text), read(reference)
    return len(set(stated) & set(wanted)) / max(len(stated), len(wanted))


def _read_sentence(sentence: str) -> Fact | None:
    if found := _ACTIVE.fullmatch(sentence):
        return found[1], found[2], found[3]
    if found := _PASSIVE.fullmatch(sentence):
        return found[3], _PRESENT[found[2]], found[1]
    if found := _COUNT.fullmatch(sentence):
        return found[1], COUNT, found[2]
    return None
