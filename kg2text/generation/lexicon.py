"""What a run remembers of its training inputs."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.faithfulness import KnownNames
from kg2text.runs.folder import RunFolder, RunSetup
from kg2text.text.folding import keys_of, word_key

# A text with more words than this per triple does more than word its triples.
LONGEST_WORDING = 30


class TrainingLexicon(NamedTuple):
    """What grounding and `describe` need of the training data.

    Attributes:
        names: The names that the model might bring into another input's text.
        wordings: For each relation, the words that short texts about it alone use beside their names.
    """

    names: KnownNames
    wordings: Mapping[str, Collection[str]] = {}

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        wordings: dict[str, set[str]] = {}
        for example in examples:
            if len({relation for _, relation, _ in example.triples}) == 1:
                names = set(words_of(" ".join(example.names)))
                for words in map(words_of, example.text):
                    if len(words) <= LONGEST_WORDING * len(example.triples):
                        wordings.setdefault(example.triples[0][1], set()).update(set(words) - names)
        return cls(KnownNames.of(examples), wordings)

    @classmethod
    def of_run(cls, folder: RunFolder, setup: RunSetup) -> Self:
        try:
            # The stored words were keyed by the version that trained the run, so today's keys are added.
            wordings = {
                relation: sorted({*words, *map(word_key, words)})
                for relation, words in setup.lexicon["wordings"].items()
            }
            return cls(KnownNames(setup.lexicon["names"]), wordings)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise UserError(f"{folder.lexicon} is missing or damaged: {error}") from None

    def merged(self, other: Self) -> Self:
        wordings = {
            relation: {*self.wordings.get(relation, ()), *other.wordings.get(relation, ())}
            for relation in (*self.wordings, *other.wordings)
        }
        return type(self)(KnownNames([*self.names.to_list(), *other.names.to_list()]), wordings)

    def to_dict(self) -> dict[str, Any]:
        wordings = {relation: sorted(words) for relation, words in self.wordings.items()}
        return {"names": self.names.to_list(), "wordings": wordings}


def words_of(text: str) -> list[str]:
    return [key for key in keys_of(text) if key.isalnum()]
