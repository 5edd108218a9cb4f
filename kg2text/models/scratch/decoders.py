"""What the copy model asks of a decoder, and the adapter for a user's own."""

import inspect
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from kg2text.config import ModelConfig
from kg2text.errors import UserError
from kg2text.models.inputs import CopySource
from kg2text.models.mention_features import Mentions
from kg2text.models.plugins import Plugins, build_own, own_settings
from kg2text.models.scratch.encoders import Memory
from kg2text.models.scratch.gru_decoder import GruDecoder
from kg2text.models.scratch.transformer_decoder import TransformerDecoder


class Decoder(Protocol):
    """Reads a text's embeddings: all at once in training, and one at a time in search.

    In search each example has the same number of adjacent rows, one for each of its hypotheses.
    """

    out_channels: int

    def start(self, memory: Memory, source: CopySource) -> tuple[Any, Any]:
        """What all rows of an example share, and the first state. Their tensors have a row per example."""

    def __call__(self, x: Tensor, mentions: Mentions | None, shared: Any, state: Any) -> tuple[Tensor, Any]:
        """Maps `x` [rows, T, C] to [rows, T, out_channels], and gives the state after it."""


class OwnDecoder(nn.Module):
    """Calls a user's module with `x`, and with `memory`, `mask` and `state` if its `forward` names them.

    A module that names `state` gets None at first, and returns `(states, state)`. One that does not is
    given the whole text so far at every step of search, which is simpler and slower.
    """

    def __init__(self, module: nn.Module, config: ModelConfig) -> None:
        super().__init__()
        self.module, self.name = module, config.decoder
        self.out_channels: int = getattr(module, "out_channels", config.channels)
        self.inputs = list(inspect.signature(module.forward).parameters)[1:]

    def start(self, memory: Memory, source: CopySource) -> tuple[dict[str, Tensor], None]:
        offered = {"memory": memory.tokens, "mask": source.mask}
        return {name: tensor for name, tensor in offered.items() if name in self.inputs}, None

    def forward(
        self, x: Tensor, mentions: Mentions | None, shared: dict[str, Tensor], state: Any
    ) -> tuple[Tensor, Any]:
        rows, steps, _ = x.shape
        arguments = {name: part.repeat_interleave(rows // len(part), dim=0) for name, part in shared.items()}
        if "state" in self.inputs:
            result = self.module(x, **arguments, state=state)
            if not isinstance(result, tuple) or len(result) != 2:
                raise UserError(f"the decoder {self.name} takes a state, so it must return (states, state)")
            states, state = result
        else:
            x = state = x if state is None else torch.cat([state, x], dim=1)
            states = self.module(x, **arguments)
        if not isinstance(states, Tensor) or states.shape != (*x.shape[:2], self.out_channels):
            raise UserError(
                f"the decoder {self.name} must return states of shape [rows, T, {self.out_channels}]; "
                "for another width, give it the attribute out_channels"
            )
        return states[:, -steps:], state


def build_decoder(config: ModelConfig, num_encoders: int, plugins: Plugins) -> Decoder:
    if plugins.decoder is not None:
        return OwnDecoder(build_own("decoder", plugins.decoder, config), config)
    if config.decoder == "gru":
        return GruDecoder(config.channels, num_encoders)
    return TransformerDecoder(config)


def decoder_settings(config: ModelConfig, plugins: Plugins) -> set[str]:
    if plugins.decoder is not None:
        return own_settings("decoder", plugins.decoder)
    if config.decoder == "gru":
        return set()
    return {"model.decoder_layers", "model.hidden_channels", "model.heads", "model.positions"}
