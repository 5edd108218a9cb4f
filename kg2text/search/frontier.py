"""The live hypotheses of a batch: what every search strategy extends."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from kg2text.search.constraints import Constraint

GENERATED = -1


class Step(NamedTuple):
    """A model's distribution over the next token.

    Attributes:
        log_probs: [B, V + extension]; minus infinity for what must never be written. Search changes it.
        copy_mass: [B, S], the probability of copying each input token, if the model copies.
        source_ids: [B, S], the ids of those tokens.
    """

    log_probs: Tensor
    copy_mass: Tensor | None = None
    source_ids: Tensor | None = None


class Steppable(Protocol):
    """What search needs of a model. A state has one row per hypothesis, and is opaque."""

    end_id: int

    def start(self, batch: Any) -> Any: ...

    def step(self, state: Any, tokens: Tensor | None) -> tuple[Step, Any]:
        """Reads each row's last token, or None at the first step."""

    def reorder(self, state: Any, rows: Tensor) -> Any:
        """The state of `rows`, which may repeat some and leave out others."""


class Hypothesis(NamedTuple):
    """A text as token ids, without the end token.

    Attributes:
        example: Its example's place in the batch.
        copied_from: Per token, the input position that gave it most, or `GENERATED` if under half was copied.
        score: `log_prob` over the length, end token included, to the power of the length penalty.
    """

    example: int
    tokens: tuple[int, ...] = ()
    copied_from: tuple[int, ...] = ()
    constraint_states: tuple[Any, ...] = ()
    log_prob: float = 0.0
    score: float = 0.0
    truncated: bool = False


class Frontier:
    """Steps the model, applies constraints, and sets finished hypotheses aside.

    Args:
        constraints: A list of rules for each example of the batch.
        max_length: The most tokens in a text. One that has not ended there is marked as truncated.
    """

    def __init__(
        self,
        model: Steppable,
        batch: Any,
        constraints: Sequence[Sequence[Constraint]],
        max_length: int,
        length_penalty: float,
    ) -> None:
        self.model, self.constraints = model, constraints
        self.max_length, self.length_penalty = max_length, length_penalty
        self.live = [
            Hypothesis(example, constraint_states=tuple(rule.start() for rule in rules))
            for example, rules in enumerate(constraints)
        ]
        self.finished: list[list[Hypothesis]] = [[] for _ in constraints]
        self._step, self._state = model.step(model.start(batch), None)

    def log_probs(self) -> Tensor:
        """[live hypotheses, V + extension], with minus infinity where a rule bans the token."""
        log_probs = self._step.log_probs
        if not self.live[0].tokens:
            log_probs[:, self.model.end_id] = -torch.inf  # An empty text describes nothing.
        banned = [
            (row, token)
            for row, hypothesis in enumerate(self.live)
            for rule, state in zip(
                self.constraints[hypothesis.example], hypothesis.constraint_states, strict=True
            )
            for token in rule.banned(state)
        ]
        if banned:
            rows, tokens = zip(*banned, strict=True)
            log_probs[list(rows), list(tokens)] = -torch.inf
        return log_probs

    def extend(self, rows: Tensor, tokens: Tensor) -> None:
        """Replaces the live hypotheses by those of `rows`, each with its new token."""
        gains = self._step.log_probs[rows, tokens]
        sources = self._sources(rows, tokens, gains)
        live, continuing = [], []
        columns = (column.tolist() for column in (rows, tokens, gains, sources))
        for place, (row, token, gain, source) in enumerate(zip(*columns, strict=True)):
            old = self.live[row]
            if token == self.model.end_id:
                self._finish(old._replace(log_prob=old.log_prob + gain), len(old.tokens) + 1)
            elif len(old.tokens) == self.max_length:
                self._finish(old._replace(truncated=True), len(old.tokens))
            else:
                rules = zip(self.constraints[old.example], old.constraint_states, strict=True)
                states = tuple(rule.advance(state, token) for rule, state in rules)
                live.append(
                    Hypothesis(
                        old.example,
                        (*old.tokens, token),
                        (*old.copied_from, source),
                        states,
                        old.log_prob + gain,
                    )
                )
                continuing.append(place)
        self.live = live
        if live:
            state = self.model.reorder(self._state, rows[continuing])
            self._step, self._state = self.model.step(state, tokens[continuing])

    def results(self) -> list[list[Hypothesis]]:
        """Each example's finished hypotheses: whole texts before truncated ones, then by score."""
        return [sorted(found, key=lambda h: (h.truncated, -h.score)) for found in self.finished]

    def _finish(self, hypothesis: Hypothesis, length: int) -> None:
        score = hypothesis.log_prob / length**self.length_penalty
        self.finished[hypothesis.example].append(hypothesis._replace(score=score))

    def _sources(self, rows: Tensor, tokens: Tensor, log_probs: Tensor) -> Tensor:
        if self._step.copy_mass is None or self._step.source_ids is None:
            return torch.full_like(tokens, GENERATED)
        mass = self._step.copy_mass[rows] * (self._step.source_ids[rows] == tokens.unsqueeze(1))
        return torch.where(2 * mass.sum(dim=1) > log_probs.exp(), mass.argmax(dim=1), GENERATED)
