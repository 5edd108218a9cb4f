"""Entity substitution: changing names and numbers in an example's input and text together.

A model that has seen the same facts about many names has to copy them instead of remembering them.
Single words are replaced, not whole names, so that "Abilene, Texas" written as "Abilene in Texas" counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random

import regex

from kg2text.data.example import Example
from kg2text.text.scripts import LETTER, UNDELIMITED, starts_undelimited

# Decimals stay as they are, since texts round them or leave them out; so do endings and units, as in "3rd".
_WORD = regex.compile(rf"(?<![\d{LETTER}]){LETTER}+|(?<!\d\.?)\d+(?:,\d{{3}})*|{UNDELIMITED}+", regex.V1)
_SUFFIXED_NUMBER = regex.compile(rf"(\d+){LETTER}", regex.V1)

# A word counts as copied if this share of the texts that use it have it in their input. "The" fails.
COPIED_SHARE = 0.5
# The words that stay tell what kind of thing a name is.
REPLACED_SHARE = 0.7


class Substitution:
    """Learns from the training examples which words are copied, and draws replacements from them.

    Args:
        relation_share: How often a relation's word that the text repeats is replaced too. This teaches
            the model to word a relation that it has not seen.
    """

    def __init__(self, examples: Sequence[Example], relation_share: float) -> None:
        self.relation_share = relation_share
        uses: Counter[str] = Counter()
        copies: Counter[str] = Counter()
        words: set[str] = set()
        for example in examples:
            given = {*_name_words(example), *_relation_words(example)}
            words |= given
            given = {word.lower() for word in given}
            for text in example.text:
                used = set(_WORD.findall(text.lower()))
                uses.update(used)
                copies.update(used & given)
        self.ordinary = {word for word, count in uses.items() if copies[word] < COPIED_SHARE * count}
        self.pools: dict[str, list[str]] = defaultdict(list)
        for word in sorted(words):
            self.pools[_shape(word)].append(word)

    def __call__(self, example: Example, random: Random) -> Example:
        """A variant of an example that has one text."""
        (text,) = example.text
        shares = dict.fromkeys(_relation_words(example), self.relation_share)
        shares |= dict.fromkeys(_name_words(example), REPLACED_SHARE)
        # Another number would not fit the ending of "18th".
        used = set(_WORD.findall(text.lower())) - self.ordinary - set(_SUFFIXED_NUMBER.findall(text))
        replacements = {word.lower(): (word, word) for word in shares}
        taken = set(replacements)
        for word, share in shares.items():
            mentioned = len(word) > 1 and word in text if starts_undelimited(word) else word.lower() in used
            used.discard(word.lower())  # One decision covers all its spellings.
            if (
                mentioned
                and random.random() < share
                and (new := self._draw(word, random)).lower() not in taken
            ):
                replacements[word.lower()] = (word, new)
                taken.add(new.lower())

        def rewrite(text: str) -> str:
            return _WORD.sub(lambda match: _replace(match[0], replacements), text)

        keys = [*(key for s, _, o in example.triples for key in (s, o)), *example.entities]
        return example.model_copy(
            update={
                "keywords": tuple(map(rewrite, example.keywords)),
                "triples": tuple((s, rewrite(p), o) for s, p, o in example.triples),
                "labels": {key: rewrite(example.label(key)) for key in keys},
                "text": (rewrite(text),),
            }
        )

    def _draw(self, word: str, random: Random) -> str:
        if word[0].isdecimal():
            # A year stays a year.
            kept = word[0] if len(word) > 2 else random.choice("123456789")
            return kept + "".join(random.choice("0123456789") if c.isdecimal() else c for c in word[1:])
        first, second = random.choices(self.pools[_shape(word)], k=2)
        chance = random.random()
        if chance < 0.3:  # A word that no tokenizer knows.
            return first[: (len(first) + 1) // 2] + second[len(second) // 2 :]
        if chance < 0.4 and not starts_undelimited(word):  # A longer name.
            return f"{first} {second}"
        return first


def _replace(run: str, replacements: dict[str, tuple[str, str]]) -> str:
    """`replacements` maps a word in lower case to its spelling in the input and its replacement."""
    if not starts_undelimited(run):
        old, new = replacements.get(run.lower(), (run, run))
        return run if old == new else new if run == old else _in_case_of(run, new)
    # Without spaces a run is a whole clause. The longest name wins, even one that stays as it is.
    names = sorted((name for name in replacements if name in run), key=len, reverse=True)
    parts, start = [], 0
    while start < len(run):
        found = next((name for name in names if run.startswith(name, start)), run[start])
        parts.append(replacements[found][1] if found in replacements else found)
        start += len(found)
    return "".join(parts)


def _in_case_of(model: str, word: str) -> str:
    return word.lower() if model.islower() else word.upper() if model.isupper() else word.title()


def _words(labels: Iterable[str]) -> list[str]:
    return _WORD.findall(" ".join(labels))


def _name_words(example: Example) -> list[str]:
    return _words((*example.keywords, *example.names))


def _relation_words(example: Example) -> list[str]:
    return _words(relation for _, relation, _ in example.triples)


def _shape(word: str) -> str:
    if word[0].isdecimal():
        return "number"
    if starts_undelimited(word):
        return "unspaced"
    return "upper" if word.isupper() else "title" if word[0].isupper() else "lower"
