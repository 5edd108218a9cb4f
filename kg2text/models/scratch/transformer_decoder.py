"""A pre-norm Transformer decoder that attends to the input's tokens, with a key-value cache."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphs.nn.encoder import FeedForward
from kg2text.config import ModelConfig
from kg2text.models.guidance import BIAS_SCALE, MentionBias
from kg2text.models.inputs import CopySource
from kg2text.models.mention_features import Mentions
from kg2text.models.scratch.encoders import Memory


class _KeysValues(NamedTuple):
    keys: Tensor  # [B, H, length, D]
    values: Tensor


class _Cache(NamedTuple):
    """A block's keys and values of the text so far, with space for more, so that a step copies none."""

    keys: Tensor  # [rows, H, capacity, D]
    values: Tensor
    length: int

    def appended(self, key: Tensor, value: Tensor) -> "_Cache":
        keys, values, length = self
        if length == keys.size(2):
            keys, values = (F.pad(x, (0, 0, 0, max(4, length // 8))) for x in (keys, values))
        keys.narrow(2, length, 1).copy_(key)
        values.narrow(2, length, 1).copy_(value)
        return _Cache(keys, values, length + 1)


class _Projected(NamedTuple):
    blocks: list[_KeysValues]
    padding: Tensor  # [B, 1, 1, S], minus infinity on padding


class _DistanceBias(nn.Module):
    """Relative positions: each head prefers near tokens at its own rate, as in ALiBi (Press et al., 2022),
    and learns a correction for each of the nearest distances. Neither depends on how long the text is.
    """

    NEAREST = 12

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(heads, self.NEAREST))

    def forward(self, queries: int, keys: int) -> Tensor:
        """[H, queries, keys] for the last `queries` of `keys` tokens, with minus infinity on later ones."""
        heads, device = len(self.bias), self.bias.device
        places = torch.arange(keys, device=device)
        distance = places[-queries:].unsqueeze(1) - places
        slopes = torch.logspace(-1, -7, heads, base=2, device=device)
        learnt = BIAS_SCALE * self.bias[:, distance.clamp(0, self.NEAREST - 1)]
        return (learnt - slopes.view(-1, 1, 1) * distance).masked_fill(distance < 0, -torch.inf)


class _Block(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        channels = config.channels
        self.heads = config.heads
        self.self_norm = nn.LayerNorm(channels)
        self.self_query_key_value = nn.Linear(channels, 3 * channels)
        self.self_out = nn.Linear(channels, channels)
        self.cross_norm = nn.LayerNorm(channels)
        self.cross_query = nn.Linear(channels, channels)
        self.cross_key_value = nn.Linear(channels, 2 * channels)
        self.cross_out = nn.Linear(channels, channels)
        self.mention_bias = MentionBias(config.heads, config.tracks_facts) if config.track_mentions else None
        self.distance_bias = _DistanceBias(config.heads) if config.positions == "relative" else None
        self.dropout = nn.Dropout(config.dropout)
        self.feed_forward = FeedForward(channels, config.hidden_channels, config.dropout)

    def project(self, tokens: Tensor) -> _KeysValues:
        parts = self.cross_key_value(tokens).chunk(2, dim=2)
        # Contiguous, or the products of every step would copy them.
        return _KeysValues(*(self._split_heads(part).contiguous() for part in parts))

    def forward(
        self,
        x: Tensor,
        mentions: Mentions | None,
        source: _KeysValues,
        padding: Tensor,
        past: _Cache | None,
    ) -> tuple[Tensor, _Cache]:
        query, key, value = map(
            self._split_heads, self.self_query_key_value(self.self_norm(x)).chunk(3, dim=2)
        )
        seen = _Cache(key, value, x.size(1)) if past is None else past.appended(key, value)
        if past is None and self.distance_bias is None:
            attended = F.scaled_dot_product_attention(query, key, value, is_causal=True)
        else:
            # For one query, or with a learnt bias, two products are quicker than the fused kernel.
            scores = query * query.size(3) ** -0.5 @ seen.keys[:, :, : seen.length].mT
            if self.distance_bias is not None:
                scores = scores + self.distance_bias(x.size(1), seen.length)
            attended = scores.softmax(dim=3) @ seen.values[:, :, : seen.length]
        x = x + self.dropout(self.self_out(attended.transpose(1, 2).flatten(2)))

        bias = padding if self.mention_bias is None else padding + self.mention_bias(mentions)
        query = self._split_heads(self.cross_query(self.cross_norm(x)).view(len(padding), -1, x.size(2)))
        attended = (query @ source.keys.mT * query.size(3) ** -0.5 + bias).softmax(dim=3) @ source.values
        x = x + self.dropout(self.cross_out(attended.transpose(1, 2).reshape_as(x)))
        return x + self.feed_forward(x), seen

    def _split_heads(self, x: Tensor) -> Tensor:
        return x.unflatten(2, (self.heads, -1)).transpose(1, 2)


class TransformerDecoder(nn.Module):
    """Maps inputs [rows, T, C] to states of that shape. Once the cache is filled, T is 1.

    Each example has the same number of adjacent rows.
    """

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.out_channels = config.channels
        self.absolute_positions = config.positions == "absolute"
        self.blocks = nn.ModuleList(_Block(config) for _ in range(config.decoder_layers))
        self.norm = nn.LayerNorm(config.channels)

    def start(self, memory: Memory, source: CopySource) -> tuple[_Projected, list[_Cache]]:
        """What stays the same for every step, and the empty cache."""
        padding = torch.where(source.mask, 0.0, -torch.inf).to(memory.tokens.dtype)[:, None, None]
        blocks = [
            block.project(memory.tokens) for block in self.blocks.children() if isinstance(block, _Block)
        ]
        return _Projected(blocks, padding), []

    def forward(
        self, x: Tensor, mentions: Mentions | None, projected: _Projected, cache: list[_Cache]
    ) -> tuple[Tensor, list[_Cache]]:
        if self.absolute_positions:
            x = x + _sinusoids(cache[0].length if cache else 0, x)
        extended = []
        for depth, (block, source) in enumerate(zip(self.blocks, projected.blocks, strict=True)):
            x, seen = block(x, mentions, source, projected.padding, cache[depth] if cache else None)
            extended.append(seen)
        return self.norm(x), extended


def _sinusoids(offset: int, x: Tensor) -> Tensor:
    _, length, channels = x.shape
    rates = 10000 ** (-torch.arange(0, channels, 2, device=x.device) / channels)
    angles = torch.arange(offset, offset + length, device=x.device).unsqueeze(1) * rates
    return torch.cat([angles.sin(), angles.cos()], dim=1).to(x.dtype)
