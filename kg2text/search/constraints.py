"""Rules about which token may come next."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any


class Constraint(ABC):
    """A rule for one example. Search keeps a state per hypothesis, so states must never be changed."""

    @abstractmethod
    def start(self) -> Any: ...

    @abstractmethod
    def advance(self, state: Any, token: int, copied: bool) -> Any: ...

    def banned(self, state: Any) -> Iterable[int]:
        return ()

    def required(self, state: Any) -> Collection[int] | None:
        """The only tokens that may come next, if there are such."""
        return None

    def costs(self, state: Any, tokens: Sequence[int], log_probs: Sequence[float]) -> Sequence[float] | None:
        """What a beam holds against the hypothesis with each of its likeliest tokens. Scores stay."""
        return None


class NoRepeatedNgrams(Constraint):
    """Bans a token that would repeat an n-gram, unless it spells out one of the input's labels.

    A name may therefore appear any number of times, and is never broken off half way. The state is the text
    with a character per token, since a string is searched far more quickly than a tuple.
    """

    def __init__(self, size: int, labels: Iterable[Sequence[int]]) -> None:
        self.size = size
        # For each token, what comes before it in the labels that hold it.
        self.leads: dict[str, set[str]] = defaultdict(set)
        for label in ("".join(map(chr, label)) for label in labels):
            for place in range(0 if size == 1 else 1, len(label)):
                self.leads[label[place]].add(label[max(0, place - size + 1) : place])

    def start(self) -> str:
        return ""

    def advance(self, state: str, token: int, copied: bool = False) -> str:
        return state + chr(token)

    def banned(self, state: str) -> set[int]:
        context, repeats, start = state[max(0, len(state) - self.size + 1) :], set(), -1
        while state and (start := state.find(context, start + 1, len(state) - 1)) >= 0:
            repeats.add(state[start + len(context)])
        return {ord(token) for token in repeats if not state.endswith(tuple(self.leads.get(token, ())))}
