"""MedWriter's decoder (section 2.3): a GRU that attends to the keywords and to the graph."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kg2text.models.fusing import is_stock
from kg2text.models.inputs import CopySource
from kg2text.models.mention_features import Mentions
from kg2text.models.scratch.encoders import EncoderOutput, Memory
from kg2text.models.scratch.shared_matrix import SharedMatrix


class _Projected(NamedTuple):
    keys: Tensor  # [B, slots, C]
    values: Tensor  # [B, slots, C]
    bias: Tensor  # [B, 1, slots]


class _Recurrence(NamedTuple):
    hidden: Tensor  # [rows, C]
    context: Tensor  # [rows, encoders * C]


class _Attention(nn.Module):
    """Eq. 4."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.key_value = nn.Linear(channels, 2 * channels, bias=False)

    def forward(self, output: EncoderOutput) -> _Projected:
        keys, values = self.key_value(output.states).chunk(2, dim=2)
        # A finite bias and zeroed values: an input with nothing in it gives a context of zero, not NaN.
        bias = ~output.mask.unsqueeze(1) * keys.new_tensor(torch.finfo(keys.dtype).min / 2)
        return _Projected(keys * keys.size(2) ** -0.5, values * output.mask.unsqueeze(2), bias)


class GruDecoder(nn.Module):
    """Maps inputs [rows, T, C] to `[h_t; c_t]`, feeding each context into the next step.

    Each example has the same number of adjacent rows.
    """

    def __init__(self, channels: int, num_encoders: int) -> None:
        super().__init__()
        self.out_channels = (1 + num_encoders) * channels
        self.bridge = nn.Linear(num_encoders * channels, channels)
        self.attention = nn.ModuleList(_Attention(channels) for _ in range(num_encoders))
        self.cell = nn.GRUCell(self.out_channels, channels)

    def start(self, memory: Memory, source: CopySource) -> tuple[list[_Projected], _Recurrence]:
        """What stays the same for every step, and the first state, which comes from [topic; global node]."""
        projected = [project(output) for project, output in zip(self.attention, memory.outputs, strict=True)]
        hidden = self.bridge(torch.cat([output.summary for output in memory.outputs], dim=1)).tanh()
        return projected, _Recurrence(hidden, _Attend(projected)(hidden))

    def forward(
        self, x: Tensor, mentions: Mentions | None, projected: list[_Projected], state: _Recurrence
    ) -> tuple[Tensor, _Recurrence]:
        attend = _Attend(projected)
        fused = torch.is_grad_enabled() and is_stock(self.cell, nn.GRUCell)
        steps = (self._fused_steps if fused else self._plain_steps)(x, attend, state)
        return torch.cat([torch.stack(part, dim=1) for part in zip(*steps, strict=True)], dim=2), steps[-1]

    def _plain_steps(self, x: Tensor, attend: "_Attend", state: _Recurrence) -> list[_Recurrence]:
        steps = []
        for token in x.unbind(1):
            hidden = self.cell(torch.cat([token, state.context], dim=1), state.hidden)
            state = _Recurrence(hidden, attend(hidden))
            steps.append(state)
        return steps

    def _fused_steps(self, x: Tensor, attend: "_Attend", state: _Recurrence) -> list[_Recurrence]:
        """The cell unrolled for training, so that all but the recurrence is done once for all steps."""
        cell, channels = self.cell, x.size(2)
        token_weight, context_weight = cell.weight_ih.tensor_split([channels], dim=1)
        tokens = F.linear(x, token_weight, cell.bias_ih)
        from_context, from_hidden = (
            SharedMatrix(w.to(tokens.dtype).t()) for w in (context_weight, cell.weight_hh)
        )
        hidden_bias, sizes = cell.bias_hh.to(tokens.dtype), [2 * channels, channels]
        steps = []
        for token in tokens.unbind(1):
            input_gates, input_new = (token + from_context(state.context)).split(sizes, dim=1)
            hidden_gates, hidden_new = (from_hidden(state.hidden) + hidden_bias).split(sizes, dim=1)
            reset, update = (input_gates + hidden_gates).sigmoid().chunk(2, dim=1)
            hidden = (input_new + reset * hidden_new).tanh().lerp(state.hidden, update)
            state = _Recurrence(hidden, attend(hidden))
            steps.append(state)
        return steps


class _Attend:
    """Maps hidden states [rows, C] to their contexts, one for each encoder."""

    def __init__(self, projected: list[_Projected]) -> None:
        self.num_examples = len(projected[0].keys)
        self.outputs = [
            (SharedMatrix(keys.mT), SharedMatrix(values), bias) for keys, values, bias in projected
        ]

    def __call__(self, hidden: Tensor) -> Tensor:
        query = hidden.view(self.num_examples, -1, hidden.size(1))
        contexts = [values((keys(query) + bias).softmax(dim=2)) for keys, values, bias in self.outputs]
        return torch.cat(contexts, dim=2).flatten(0, 1)
