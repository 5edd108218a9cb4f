"""The live hypotheses of a batch: what every search strategy extends."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from kg2text.search.constraints import Constraint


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
        """Reads each row's last token, or None at the first step. It may use up `state`."""

    def reorder(self, state: Any, rows: Tensor) -> Any:
        """The state of `rows`, which may repeat some and leave out others."""


class Hypothesis(NamedTuple):
    """A text as token ids, without the end token.

    Attributes:
        example: Its example's place in the batch.
        score: `log_prob` over the length, end token included, to the power of the length penalty.
    """

    example: int
    tokens: tuple[int, ...]
    log_prob: float
    score: float
    truncated: bool


class SearchState:
    """Steps the model, applies constraints, and sets finished hypotheses aside.

    Args:
        constraints: A list of rules for each example of the batch.
        max_lengths: The most tokens in each example's text. One that has not ended there is truncated.

    Attributes:
        examples: [live hypotheses], the example of each; those of one example are adjacent.
        totals: [live hypotheses], the log-probability of each so far.
    """

    def __init__(
        self,
        model: Steppable,
        batch: Any,
        constraints: Sequence[Sequence[Constraint]],
        max_lengths: Sequence[int],
        length_penalty: float,
    ) -> None:
        self.model, self.length_penalty = model, length_penalty
        self.finished: list[list[Hypothesis]] = [[] for _ in constraints]
        self._step, self._state = model.step(model.start(batch), None)
        self.examples = torch.arange(len(constraints), device=self._step.log_probs.device)
        self._limits = self.examples.new_tensor(max_lengths)
        self.totals = self._step.log_probs.new_zeros(len(constraints))
        self._written = self.examples.new_empty(len(constraints), 0)
        # Without rules, no step does any work per hypothesis in Python.
        self._constrained = any(constraints)
        self._rules = [[(rule, rule.start()) for rule in rules] for rules in constraints]

    @property
    def length(self) -> int:
        """The number of tokens in each live hypothesis."""
        return self._written.size(1)

    @property
    def at_limit(self) -> Tensor:
        """[live hypotheses], whether each must stop now."""
        return self._limits[self.examples] == self.length

    def log_probs(self) -> Tensor:
        """[live hypotheses, V + extension], with minus infinity where a rule bans the token."""
        log_probs = self._step.log_probs
        if not self.length:
            log_probs[:, self.model.end_id] = -torch.inf  # An empty text describes nothing.
        if self._constrained:
            self._restrict(log_probs)
        return log_probs

    def costs(self, tokens: Tensor, log_probs: Tensor) -> Tensor:
        """What the rules hold against each hypothesis with each of its likeliest `tokens` [live, k]."""
        total = torch.zeros_like(log_probs)
        if not self._constrained:
            return total
        rows, found = [], []
        candidates = zip(self._rules, tokens.tolist(), log_probs.tolist(), strict=True)
        for row, (rules, row_tokens, row_log_probs) in enumerate(candidates):
            for rule, state in rules:
                costs = rule.costs(state, row_tokens, row_log_probs)
                if costs and any(costs):
                    rows.append(row)
                    found.append(costs)
        return total.index_add_(0, tokens.new_tensor(rows), total.new_tensor(found)) if rows else total

    def extend(self, rows: Tensor, tokens: Tensor) -> None:
        """Replaces the live hypotheses by those of `rows`, each with its new token."""
        gains, ended = self._step.log_probs[rows, tokens], tokens == self.model.end_id
        stopping = ended | self.at_limit[rows]
        if stopping.any():
            self._finish(rows[stopping], ended[stopping], gains[stopping])
            rows, tokens, gains = rows[~stopping], tokens[~stopping], gains[~stopping]

        self.examples, self.totals = self.examples[rows], self.totals[rows] + gains
        self._written = torch.cat([self._written.index_select(0, rows), tokens.unsqueeze(1)], dim=1)
        if self._constrained:
            choices = zip(rows.tolist(), tokens.tolist(), self._copied(rows, tokens, gains), strict=True)
            self._rules = [
                [(rule, rule.advance(state, token, copied)) for rule, state in self._rules[row]]
                for row, token, copied in choices
            ]
        if len(rows):
            self._step, self._state = self.model.step(self.model.reorder(self._state, rows), tokens)

    def results(self) -> list[list[Hypothesis]]:
        """Each example's finished hypotheses: whole texts before truncated ones, then by score."""
        return [sorted(found, key=lambda h: (h.truncated, -h.score)) for found in self.finished]

    def _restrict(self, log_probs: Tensor) -> None:
        banned: list[tuple[int, int]] = []
        required: list[tuple[int, int]] = []
        for row, rules in enumerate(self._rules):
            for rule, state in rules:
                if tokens := rule.banned(state):
                    banned += [(row, token) for token in tokens]
                if tokens := rule.required(state) or ():
                    required += [(row, token) for token in tokens]
        # A required token overrules a ban, or the hypothesis would have no way on.
        wanted = self.examples.new_tensor(required).view(-1, 2).unbind(1)
        kept = log_probs[wanted]
        log_probs[self.examples.new_tensor(banned).view(-1, 2).unbind(1)] = -torch.inf
        log_probs.index_fill_(0, wanted[0], -torch.inf)[wanted] = kept

    def _finish(self, rows: Tensor, ended: Tensor, gains: Tensor) -> None:
        """A hypothesis that has not ended is cut, and its last token does not count."""
        columns = (ended, self.examples[rows], self.totals[rows] + gains * ended, self._written[rows])
        for whole, example, log_prob, tokens in zip(*(column.tolist() for column in columns), strict=True):
            length = len(tokens) + 1 if whole else len(tokens)
            score = log_prob / length**self.length_penalty
            self.finished[example].append(Hypothesis(example, tuple(tokens), log_prob, score, not whole))

    def _copied(self, rows: Tensor, tokens: Tensor, log_probs: Tensor) -> list[bool]:
        """Whether each token owes over half of its probability to copying."""
        if self._step.copy_mass is None or self._step.source_ids is None:
            return [False] * len(tokens)
        mass = self._step.copy_mass.index_select(0, rows)
        mass *= self._step.source_ids.index_select(0, rows) == tokens.unsqueeze(1)
        return (2 * mass.sum(dim=1) > log_probs.exp()).tolist()
