"""The module that turns node embeddings into node states: the built-in one, or the user's own."""

import inspect
from typing import Protocol

from torch import Tensor, nn
from torch_geometric.data import Data

from graphs.nn import LAYERS, GraphEncoder
from kg2text.config import Config, GraphConfig, ModelConfig
from kg2text.errors import UserError
from kg2text.models.plugins import Plugins, build_own, own_settings


class Encoder(Protocol):
    """What a model asks of a graph encoder."""

    def __call__(self, x: Tensor, graph: Data) -> Tensor:
        """Maps `x` [N, C] to node states [N, C]; `graph` is a batch of transformed graphs."""


class OwnEncoder(nn.Module):
    """Calls a user's module with `x`, and with the `graph` or any attribute of it that `forward` names."""

    def __init__(self, module: nn.Module, name: str) -> None:
        super().__init__()
        self.module, self.name = module, name
        self.inputs = list(inspect.signature(module.forward).parameters)[1:]

    def forward(self, x: Tensor, graph: Data) -> Tensor:
        arguments = {name: graph[name] for name in self.inputs if name in graph}
        arguments |= {name: graph for name in ("graph", "data") if name in self.inputs}
        states = self.module(x, **arguments)
        if not isinstance(states, Tensor) or states.shape != x.shape:
            raise UserError(f"the encoder {self.name} must return one tensor in the shape of x")
        return states


def build_graph_encoder(config: ModelConfig, num_layers: int, plugins: Plugins) -> Encoder:
    if plugins.encoder is not None:
        module = build_own(
            "encoder", plugins.encoder, config, num_layers=num_layers, edge_dim=config.edge_dim
        )
        return OwnEncoder(module, config.encoder)
    return GraphEncoder(
        config.channels,
        num_layers,
        plugins.layer,
        config.layer_options,
        config.hidden_channels,
        config.dropout,
        global_heads=config.heads if config.global_attention else 0,
        edge_dim=config.edge_dim,
    )


def graph_encoder_settings(whole: Config, plugins: Plugins) -> set[str]:
    """The settings that shape the graph and its encoder."""
    config = whole.model
    if not config.reads_graph:
        return set()
    settings = {f"graph.{field}" for field in GraphConfig.model_fields} | {"model.channels"}
    if not whole.graph.levi or _takes_edge_features(plugins):
        settings.add("model.edge_dim")
    if plugins.encoder is not None:
        return settings | own_settings("encoder", plugins.encoder)
    fields = ["encoder_layers", "hidden_channels", "layer", "layer_options", "global_attention"]
    if config.global_attention:
        fields.append("heads")
    return settings | {f"model.{field}" for field in fields}


def _takes_edge_features(plugins: Plugins) -> bool:
    if plugins.encoder is not None:
        return "edge_dim" in inspect.signature(plugins.encoder).parameters
    # A user's layer may take `edge_attr` without naming its width.
    return (
        not isinstance(plugins.layer, str)
        or "edge_dim" in inspect.signature(LAYERS[plugins.layer]).parameters
    )
