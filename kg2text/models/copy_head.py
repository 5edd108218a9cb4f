"""MedWriter's Eq. 5: a gate mixes a distribution over the vocabulary with one over the input's tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphs.ops import scatter
from kg2text.config import ModelConfig
from kg2text.data.vocabulary import PAD, START, UNKNOWN
from kg2text.models.inputs import Source
from kg2text.models.mentions import MentionBias, Mentions
from kg2text.search import Step

# Stands for log 0. Minus infinity would give NaN gradients where nothing can be copied.
IMPOSSIBLE = -1e30


class CopyHead(nn.Module):
    def __init__(self, in_channels: int, vocab_size: int, config: ModelConfig) -> None:
        super().__init__()
        channels = config.channels
        wide = in_channels != channels
        self.hidden = nn.Sequential(nn.Linear(in_channels, channels), nn.Tanh()) if wide else nn.Identity()
        self.output = None if config.tie_embeddings else nn.Linear(channels, vocab_size, bias=False)
        self.output_bias = nn.Parameter(torch.zeros(vocab_size))
        self.query = nn.Linear(in_channels, channels)
        self.mention_bias = MentionBias(1) if config.track_mentions else None
        self.gate = nn.Linear(in_channels, 1)

    def copy_log_probs(
        self, states: Tensor, keys: Tensor, source: Source, mentions: Mentions | None
    ) -> Tensor:
        """[B, T, S]: one softmax over keywords, entities and relations."""
        scores = (self.query(states) @ keys.mT).float() * keys.size(2) ** -0.5
        if self.mention_bias is not None:
            scores = scores + self.mention_bias(mentions).squeeze(1)
        return scores.masked_fill(~source.mask.unsqueeze(1), IMPOSSIBLE).log_softmax(dim=2)

    def losses(
        self, states: Tensor, copy: Tensor, source: Source, target: Tensor, embedding: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Per target token that is not padding: its negative log-likelihood, and the smoothing loss.

        Smoothing spreads over the vocabulary through the generating side alone, so none of it lands on
        padding or on another example's words.
        """
        real = (target != PAD).flatten().nonzero().view(-1)
        copy = copy.masked_fill(target.unsqueeze(2) != source.ids.unsqueeze(1), IMPOSSIBLE).logsumexp(dim=2)
        states, copy, target = (x.flatten(0, 1).index_select(0, real) for x in (states, copy, target))

        gate, vocabulary = self._gate_and_vocabulary(states, embedding)
        known = target < vocabulary.size(1)
        generate = (
            vocabulary.gather(1, (target * known).unsqueeze(1)).squeeze(1).masked_fill(~known, IMPOSSIBLE)
        )
        log_prob = torch.logaddexp(F.logsigmoid(-gate) + generate, F.logsigmoid(gate) + copy)
        return -log_prob, -F.logsigmoid(-gate) - vocabulary.mean(dim=1)

    def distribution(
        self, states: Tensor, copy: Tensor, source: Source, extension: int, embedding: Tensor
    ) -> Step:
        """The mixed distribution for one step: `states` is [B, channels] and `copy` [B, S]."""
        gate, vocabulary = self._gate_and_vocabulary(states, embedding)
        gate = gate.unsqueeze(1)
        copy_mass = (F.logsigmoid(gate) + copy).exp()
        copied = scatter(copy_mass, source.ids, vocabulary.size(1) + extension, dim=1).gather(1, source.ids)
        log_probs = F.pad(F.logsigmoid(-gate) + vocabulary, (0, extension), value=-torch.inf)
        log_probs.scatter_(1, source.ids, torch.logaddexp(log_probs.gather(1, source.ids), copied.log()))
        log_probs[:, [PAD, UNKNOWN, START]] = -torch.inf
        return Step(log_probs, copy_mass, source.ids)

    def _gate_and_vocabulary(self, states: Tensor, embedding: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of copying, and log-probabilities over the vocabulary."""
        weight = embedding if self.output is None else self.output.weight
        logits = F.linear(self.hidden(states), weight, self.output_bias)
        return self.gate(states).squeeze(1).float(), logits.float().log_softmax(dim=1)
