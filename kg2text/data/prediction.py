"""What a model wrote for one example."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Candidate:
    """One text that search found.

    Attributes:
        score: The text's log-probability, divided by the length penalty.
        truncated: Whether the length limit ended the text before the model did.
    """

    text: str
    score: float
    truncated: bool


@dataclass(frozen=True)
class Prediction:
    """The best text for an example; with `n_best` above 1, `candidates` holds all, best first.

    Attributes:
        id: The id of the example.
        score: The text's log-probability, divided by the length penalty.
        truncated: Whether the length limit ended the text before the model did.
        findings: What the checker found in the text, as `kg2text check` lists it.
        spans: The parts of the text that match a keyword, entity or triple of the input, each with its match.
    """

    id: str
    text: str
    score: float
    truncated: bool
    findings: dict[str, list[str]] = field(default_factory=dict)
    spans: list[dict[str, Any]] = field(default_factory=list)
    candidates: tuple[Candidate, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        if not self.candidates:
            del fields["candidates"]
        return fields
