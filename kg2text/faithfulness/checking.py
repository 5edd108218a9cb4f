"""Checking a set of predictions against their inputs, and the rates of what is found."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from kg2text.data.example import Example
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.data.readers.predictions import Predictions, aligned_texts
from kg2text.errors import UserError
from kg2text.faithfulness import BLANK, KnownNames, Support

Known: TypeAlias = KnownNames | Iterable[str] | None

# Lower is better for all of these.
RATES = (
    "unsupported_numbers",
    "unsupported_names",
    "missing_entities",
    "missing_keywords",
    "repetition",
    "blanked",
    "blanks_per_text",
)


def check(
    predictions: Predictions, inputs: CorpusSource, known: Known = None, *, encoding: str | None = None
) -> list[dict[str, Any]]:
    """Finds in each text the numbers and names that its input does not support, and what it leaves out.

    Args:
        predictions: A file of texts, or a list of strings, dicts or Predictions, as `evaluate` takes.
        inputs: Any corpus that `read_examples` takes. It needs no references.
        known: The names that a text may not add; by default the entities and keywords of `inputs`.
        encoding: The encoding of the corpus, and of a file with one prediction per line; UTF-8 by default.

    Returns:
        For each input in order, its `id` and the lists of `Findings.to_dict`.

    Raises:
        UserError: The predictions do not pair up with the inputs.
    """
    examples = read_examples(inputs, encoding)
    return Checked(aligned_texts(predictions, examples, encoding), examples, known).records()


class Checked:
    """A set of texts with the findings of each. It is also a metric, whose scores are the `RATES`."""

    def __init__(self, texts: Sequence[str], examples: Sequence[Example], known: Known) -> None:
        if isinstance(known, str | os.PathLike):
            raise UserError(f"`known` takes a list of names, not {known!r}")
        origin = "corpus" if known is None else "given"
        if not isinstance(known, KnownNames):
            known = KnownNames.of(examples) if known is None else KnownNames(known)
        self.texts, self.examples, self.known = texts, examples, known
        self.findings = [Support(e, known).check(text) for e, text in zip(examples, texts, strict=True)]
        self.signature = f"faithfulness[known:{origin}|names:{len(known)}]"

    def records(self) -> list[dict[str, Any]]:
        """What `check` returns: each input's id with its findings."""
        return [
            {"id": e.id, **found.to_dict()} for e, found in zip(self.examples, self.findings, strict=True)
        ]

    def scores(self, rows: Sequence[int]) -> dict[str, float]:
        """The rates for the texts at these positions.

        Missing entities and keywords are percentages of those in the inputs. The other findings are
        percentages of the texts.
        """
        findings, examples = [self.findings[row] for row in rows], [self.examples[row] for row in rows]
        blanks = [self.texts[row].count(BLANK) for row in rows]
        entities = sum(len(example.names) for example in examples)
        keywords = sum(len(set(example.keywords)) for example in examples)
        rates = (
            100 * sum(bool(found.unsupported_numbers) for found in findings) / len(rows),
            100 * sum(bool(found.unsupported_names) for found in findings) / len(rows),
            100 * sum(len(found.missing_entities) for found in findings) / max(entities, 1),
            100 * sum(len(found.missing_keywords) for found in findings) / max(keywords, 1),
            100 * sum(bool(found.repetition) for found in findings) / len(rows),
            100 * sum(map(bool, blanks)) / len(rows),
            sum(blanks) / len(rows),
        )
        return dict(zip(RATES, rates, strict=True))
