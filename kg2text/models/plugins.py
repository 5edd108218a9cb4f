"""The parts of a model that a user may replace with their own code."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from torch import nn
from torch_geometric.data import Data

from graphs import EdgeType
from graphs.nn import Layer
from graphs.nn.signatures import build_by_signature
from kg2text.config import ModelConfig
from kg2text.errors import UserError

Transform = Callable[[Data], Data]
ModuleFactory = Callable[..., nn.Module]


class Plugins(NamedTuple):
    """The code behind the names in a config. None stands for the built-in part that the config names."""

    layer: Layer
    transform: Transform | None = None
    encoder: ModuleFactory | None = None
    decoder: ModuleFactory | None = None
    # A hash for each part that is the user's own, taken before it could change its own state.
    code_hashes: Mapping[str, Mapping[str, str]] = {}


def build_own(part: str, factory: ModuleFactory, config: ModelConfig, **overrides: Any) -> nn.Module:
    """Builds the user's encoder or decoder with the settings that its constructor names."""
    offered = {argument: getattr(config, field) for argument, field in _arguments(part).items()}
    offered |= {"dropout": config.dropout, "num_relations": len(EdgeType), **overrides}
    name = getattr(config, part)
    try:
        module = build_by_signature(factory, config.channels, offered, getattr(config, f"{part}_options"))
    except (TypeError, ValueError) as error:
        raise UserError(f"cannot build the {part} {name}: {error}") from error
    if not isinstance(module, nn.Module):
        raise UserError(f"the {part} {name} gave a {type(module).__name__}, not a torch module")
    return module


def own_settings(part: str, factory: ModuleFactory) -> set[str]:
    """The settings that reach the user's encoder or decoder."""
    named = inspect.signature(factory).parameters
    fields = [field for argument, field in _arguments(part).items() if argument in named]
    return {f"model.{field}" for field in (*fields, f"{part}_options")}


def _arguments(part: str) -> dict[str, str]:
    """The field of `ModelConfig` behind each constructor argument."""
    return {"num_layers": f"{part}_layers", "hidden_channels": "hidden_channels", "heads": "heads"}
