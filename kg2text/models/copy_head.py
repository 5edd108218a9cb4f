"""MedWriter's Eq. 5: a gate mixes a distribution over the vocabulary with one over the input's tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphs.ops import scatter
from kg2text.config import ModelConfig
from kg2text.models.guidance import EdgeScores, MentionBias
from kg2text.models.inputs import CopySource
from kg2text.models.mention_features import Mentions
from kg2text.models.mixture_loss import IMPOSSIBLE, OutputLayer, mixture_loss
from kg2text.models.vocabulary import PAD
from kg2text.search import Step


class VocabularyHead(nn.Module):
    """Prepares decoder states for an output layer. Alone, it is the head of a model that does not copy.

    Attributes:
        output: The head's own output layer, or None where the model supplies one.
    """

    def __init__(self, in_channels: int, vocab_size: int, config: ModelConfig) -> None:
        super().__init__()
        channels = config.channels
        self.hidden: nn.Module = nn.Identity()
        if in_channels != channels:
            self.hidden = nn.Sequential(nn.Linear(in_channels, channels), nn.Tanh())
        self.output = None if config.tie_embeddings else nn.Linear(channels, vocab_size, bias=False)
        self.output_bias = nn.Parameter(torch.zeros(vocab_size))


class CopyHead(VocabularyHead):
    """Gives each token the probability of generating it plus that of copying it.

    Args:
        normalize: Let the gate and the query take states of any size, as a pretrained decoder's are.
    """

    def __init__(
        self, in_channels: int, vocab_size: int, config: ModelConfig, normalize: bool = False
    ) -> None:
        super().__init__(in_channels, vocab_size, config)
        self.norm: nn.Module = nn.Identity()
        if normalize:
            self.norm = nn.LayerNorm(in_channels, eps=1e-12, elementwise_affine=False)
        self.query = nn.Linear(in_channels, config.channels)
        self.mention_bias = MentionBias(1, config.tracks_facts) if config.track_mentions else None
        self.gate = nn.Linear(in_channels, 1)
        self.edge_scores = EdgeScores(in_channels, config.channels) if config.tracks_facts else None

    def copy_log_probs(
        self, states: Tensor, keys: Tensor, source: CopySource, mentions: Mentions | None
    ) -> Tensor:
        """[B, T, S]: one softmax over the tokens of keywords, entities and relations."""
        states = self.norm(states)
        scores = (self.query(states) @ keys.mT).float() * keys.size(2) ** -0.5
        if self.mention_bias is not None:
            scores = scores + self.mention_bias(mentions).squeeze(1)
        if self.edge_scores is not None and mentions is not None:
            scores = scores + self.edge_scores(states, keys, source, mentions.facts)
        return scores.masked_fill(~source.mask.unsqueeze(1), IMPOSSIBLE).log_softmax(dim=2)

    def loss(
        self,
        states: Tensor,
        copy: Tensor,
        source: CopySource,
        target: Tensor,
        output: OutputLayer,
        smoothing: float,
    ) -> tuple[Tensor, Tensor]:
        """`mixture_loss` over the target tokens that are not padding."""
        real = (target != PAD).flatten().nonzero().view(-1)
        copy = copy.masked_fill(target.unsqueeze(2) != source.ids.unsqueeze(1), IMPOSSIBLE).logsumexp(dim=2)
        states, copy, target = (x.flatten(0, 1).index_select(0, real) for x in (states, copy, target))
        gate = self.gate(self.norm(states)).squeeze(1).float()
        generating, copied = F.logsigmoid(-gate), F.logsigmoid(gate) + copy
        return mixture_loss(self.hidden(states), output, generating, copied, target, smoothing)

    def distribution(
        self, states: Tensor, copy: Tensor, source_ids: Tensor, extension: int, output: OutputLayer
    ) -> Step:
        """The mixed distribution for one step: `states` is [B, channels]; `copy` and `source_ids` [B, S]."""
        gate = self.gate(self.norm(states)).float()
        log_probs = output(self.hidden(states)).float().log_softmax(dim=1).add_(F.logsigmoid(-gate))
        if extension:
            log_probs = F.pad(log_probs, (0, extension), value=-torch.inf)
        copy_mass = (F.logsigmoid(gate) + copy).exp()
        copied = scatter(copy_mass, source_ids, log_probs.size(1), dim=1).gather(1, source_ids)
        log_probs.scatter_(1, source_ids, torch.logaddexp(log_probs.gather(1, source_ids), copied.log()))
        return Step(log_probs, copy_mass, source_ids)
