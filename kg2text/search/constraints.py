"""Rules about which token may come next."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol


class Constraint(Protocol):
    """A rule for one example. Search keeps a state per hypothesis, so states must never be changed."""

    def start(self) -> Any: ...

    def advance(self, state: Any, token: int) -> Any: ...

    def banned(self, state: Any) -> Iterable[int]: ...


class NoRepeatedNgrams:
    """Bans a token that would repeat an n-gram, unless it spells out one of the input's labels.

    A name may therefore appear any number of times, and is never broken off half way.
    """

    def __init__(self, size: int, labels: Iterable[Sequence[int]]) -> None:
        self.size = size
        self.labels = [tuple(label) for label in labels]

    def start(self) -> tuple[int, ...]:
        return ()

    def advance(self, state: tuple[int, ...], token: int) -> tuple[int, ...]:
        return (*state, token)

    def banned(self, state: tuple[int, ...]) -> set[int]:
        width = self.size - 1
        context = state[len(state) - width :]
        repeats = {state[end] for end in range(width, len(state)) if state[end - width : end] == context}
        return {token for token in repeats if not self._spells_label(state, token)}

    def _spells_label(self, state: tuple[int, ...], token: int) -> bool:
        for label in self.labels:
            for place in range(0 if self.size == 1 else 1, len(label)):
                lead = label[max(0, place - self.size + 1) : place]
                if label[place] == token and state[len(state) - len(lead) :] == lead:
                    return True
        return False
