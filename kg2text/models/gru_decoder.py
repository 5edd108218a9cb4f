"""MedWriter's decoder (section 2.3): a GRU that attends to the keywords and to the graph."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from kg2text.models.encoders import Memory, Reading
from kg2text.models.inputs import Source
from kg2text.models.mentions import Mentions


class _Projected(NamedTuple):
    keys: Tensor  # [B, slots, C]
    values: Tensor  # [B, slots, C]
    bias: Tensor  # [B, 1, slots]


class _Recurrence(NamedTuple):
    hidden: Tensor  # [B, C]
    context: Tensor  # [B, readings * C]


class _Attention(nn.Module):
    """Eq. 4."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.key_value = nn.Linear(channels, 2 * channels, bias=False)

    def forward(self, reading: Reading) -> _Projected:
        keys, values = self.key_value(reading.states).chunk(2, dim=2)
        # A finite bias and zeroed values: an input with nothing in it gives a context of zero, not NaN.
        bias = ~reading.mask.unsqueeze(1) * keys.new_tensor(torch.finfo(keys.dtype).min / 2)
        return _Projected(keys * keys.size(2) ** -0.5, values * reading.mask.unsqueeze(2), bias)


class GruDecoder(nn.Module):
    """Maps inputs [B, T, C] to `[h_t; c_t]`, feeding each context into the next step."""

    def __init__(self, channels: int, num_readings: int) -> None:
        super().__init__()
        self.out_channels = (1 + num_readings) * channels
        self.bridge = nn.Linear(num_readings * channels, channels)
        self.attention = nn.ModuleList(_Attention(channels) for _ in range(num_readings))
        self.cell = nn.GRUCell(self.out_channels, channels)

    def start(self, memory: Memory, source: Source) -> tuple[list[_Projected], _Recurrence]:
        """What stays the same for every step, and the first state, which comes from [topic; global node]."""
        projected = [
            project(reading) for project, reading in zip(self.attention, memory.readings, strict=True)
        ]
        hidden = self.bridge(torch.cat([reading.summary for reading in memory.readings], dim=1)).tanh()
        return projected, _Recurrence(hidden, _attend(hidden, projected))

    def forward(
        self, x: Tensor, mentions: Mentions | None, projected: list[_Projected], state: _Recurrence
    ) -> tuple[Tensor, _Recurrence]:
        steps = []
        for token in x.unbind(1):
            hidden = self.cell(torch.cat([token, state.context], dim=1), state.hidden)
            state = _Recurrence(hidden, _attend(hidden, projected))
            steps.append(state)
        return torch.cat([torch.stack(part, dim=1) for part in zip(*steps, strict=True)], dim=2), state


def _attend(hidden: Tensor, projected: list[_Projected]) -> Tensor:
    query = hidden.unsqueeze(1)
    contexts = [bias.baddbmm(query, keys.mT).softmax(dim=2).bmm(values) for keys, values, bias in projected]
    return torch.cat(contexts, dim=2).squeeze(1)
