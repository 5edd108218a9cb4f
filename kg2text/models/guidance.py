"""The learnt modules through which mentions and facts steer a decoder."""

import torch
from torch import Tensor, nn

from graphs.ops import scatter
from kg2text.models.fact_tracking import (
    END_CLASSES,
    PROGRESS_CLASSES,
    RELATION,
    TOUCHED,
    FactStatus,
    urgency_of,
)
from kg2text.models.inputs import CopySource, Kind
from kg2text.models.mention_features import CONTINUATIONS, DEGREES, Mentions

# Adam moves a weight by about the learning rate per step; unscaled, a bias would take thousands of steps.
BIAS_SCALE = 10.0


class MentionInput(nn.Module):
    """What the decoder reads beside each token: where in the input it is, and what is left.

    With `facts`, it also reads the relations that lead away from the sentence's names, forwards and
    backwards, and how much there is still to say.
    """

    def __init__(self, channels: int, facts: bool) -> None:
        super().__init__()
        self.linear = nn.Linear((4 if facts else 2) * channels, channels, bias=False)
        self.progress = nn.Embedding(PROGRESS_CLASSES, channels) if facts else None

    def forward(self, mentions: Mentions, tokens: Tensor, source: CopySource) -> Tensor:
        """[B, T, C], from the vectors of the input's `tokens` [B, S, C]."""
        weights = [mentions.just_read, mentions.pending]
        if mentions.facts is not None:
            weights += _relation_weights(mentions.facts, source)
        pooled = torch.stack(weights, dim=2).flatten(1, 2).to(tokens.dtype) @ tokens
        x = self.linear(pooled.unflatten(1, (-1, len(weights))).flatten(2))
        if self.progress is not None and mentions.facts is not None:
            x = x + self.progress(mentions.facts.progress)
        return x


class MentionBias(nn.Module):
    """A learnt attention bias per head for each status of an input token, and with `facts` each class."""

    def __init__(self, heads: int, facts: bool) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(heads, len(Kind) * CONTINUATIONS * DEGREES))
        self.fact_bias = nn.Parameter(torch.zeros(heads, len(Kind) * (1 + END_CLASSES))) if facts else None

    def forward(self, mentions: Mentions) -> Tensor:
        """[B, H, T, S]."""
        bias = _look_up(self.bias, mentions.status)
        if self.fact_bias is not None and mentions.facts is not None:
            kind = mentions.status // (CONTINUATIONS * DEGREES)
            bias = bias + _look_up(self.fact_bias, kind * (1 + END_CLASSES) + mentions.facts.tokens)
        return bias.transpose(0, 1)


class EdgeScores(nn.Module):
    """Scores each entity for copying by the edges that lead to it.

    An end of a triple scores by its class, and by how well the triple's relation fits the decoder's state. An
    entity gets the log-sum-exp of its ends. So after "Anna was born in", the object of Anna's birth place
    wins over both Anna's other objects and other people's birth places.
    """

    def __init__(self, in_channels: int, channels: int) -> None:
        super().__init__()
        self.query = nn.Linear(in_channels, channels)
        self.by_class = nn.Linear(in_channels, END_CLASSES, bias=False)
        self.bias = nn.Parameter(torch.zeros(END_CLASSES))
        nn.init.zeros_(self.by_class.weight)

    def forward(self, states: Tensor, keys: Tensor, source: CopySource, status: FactStatus) -> Tensor:
        """[B, T, S], from the decoder's `states` [B, T, C] and the input tokens' `keys` [B, S, C]."""
        assert source.facts is not None
        steps, num_tokens = states.size(1), keys.size(1)
        facts = source.facts.unsqueeze(1).expand(-1, steps, -1, -1)
        label_start = source.label_start.unsqueeze(1).expand(-1, steps, -1)

        fit = (self.query(states) @ keys.mT).float() * keys.size(2) ** -0.5
        fit = scatter(fit / source.length.clamp(min=1).unsqueeze(1), label_start, num_tokens, dim=2)
        by_class = self.by_class(states).float() + BIAS_SCALE * self.bias
        scores = by_class.gather(2, status.ends.flatten(2)).view_as(status.ends)
        scores = (scores + fit.gather(2, facts[..., RELATION]).unsqueeze(3)).flatten(2)

        # Padding goes to a slot past the last token.
        entities = facts[..., :3:2].masked_fill(facts[..., 3:4] == 0, num_tokens).flatten(2)
        peak = scatter(scores.detach(), entities, num_tokens + 1, dim=2, reduce="max")
        total = scatter((scores - peak.gather(2, entities)).exp(), entities, num_tokens + 1, dim=2)
        return (peak + total.masked_fill(total == 0, 1).log()).gather(2, label_start)


def _relation_weights(status: FactStatus, source: CopySource) -> list[Tensor]:
    """Weights [B, T, S] on the relations of open triples whose object, or whose subject, is the named end."""
    end = status.tokens - 1
    touched = (source.kind == Kind.RELATION).unsqueeze(1) & (urgency_of(end) >= TOUCHED)
    weights = touched / source.length.clamp(min=1).unsqueeze(1)
    by_side = [weights * (end % 2 == side) for side in range(2)]
    return [side / side.sum(dim=2, keepdim=True).clamp(min=1) for side in by_side]


def _look_up(table: Tensor, classes: Tensor) -> Tensor:
    """[H, *classes.shape]. A gather has a much quicker backward pass than indexing has."""
    bias = (table * BIAS_SCALE).gather(1, classes.reshape(1, -1).expand(len(table), -1))
    return bias.unflatten(1, classes.shape)
