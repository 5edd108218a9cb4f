"""Builds and calls any layer by the argument names in its signatures."""

import copy
import inspect
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from graphs.nn.layers import LAYERS, Layer
from graphs.nn.signatures import build_by_signature
from graphs.transforms import EdgeType

GRAPH_INPUTS = ("edge_type", "edge_attr", "batch")


class LayerError(ValueError):
    """A layer does not fit the encoder."""


class LayerAdapter(nn.Module):
    """Gives every layer one calling convention.

    The constructor gets, if it names them, `channels`, `in_channels`, `out_channels`, `num_relations`
    and `edge_dim`, then `options`. If it names no width, its first argument is the width.
    `forward` gets `x` and `edge_index`, then, if it names them, `edge_type`, `edge_attr` and `batch`.
    """

    def __init__(self, layer: Layer, channels: int, edge_dim: int, options: Mapping[str, Any]) -> None:
        super().__init__()
        if isinstance(layer, nn.Module):
            raise LayerError(
                "layer must build a module (a class or a function), so that each block has its own"
            )
        if isinstance(layer, str) and layer not in LAYERS:
            raise LayerError(f"unknown layer {layer!r}: choose from {', '.join(LAYERS)}")
        self.name = layer if isinstance(layer, str) else getattr(layer, "__name__", repr(layer))
        factory = LAYERS[layer] if isinstance(layer, str) else layer
        offered = {"num_relations": len(EdgeType), "edge_dim": edge_dim}
        try:
            self.conv = build_by_signature(factory, channels, offered, options)
        except (TypeError, ValueError, ArithmeticError) as error:
            raise LayerError(f"cannot build the layer {self.name}: {error}") from error
        if not isinstance(self.conv, nn.Module):
            raise LayerError(f"the layer {self.name} gave a {type(self.conv).__name__}, not a torch module")

        named = inspect.signature(self.conv.forward).parameters
        self.inputs = [name for name in GRAPH_INPUTS if name in named]
        if "edge_attr" in named and _built_without_edge_features(self.conv, named["edge_attr"]):
            self.inputs.remove("edge_attr")
        if getattr(self.conv, "cached", False):
            raise LayerError(f"the layer {self.name} is cached, so it would reuse one graph for every batch")
        self.channels, self.edge_dim = channels, edge_dim

    def forward(self, x: Tensor, edge_index: Tensor, inputs: Mapping[str, Tensor]) -> Tensor:
        out = self.conv(x, edge_index, **{name: inputs[name] for name in self.inputs})
        if not isinstance(out, Tensor) or out.shape != x.shape:
            found = f"shape {list(out.shape)}" if isinstance(out, Tensor) else f"a {type(out).__name__}"
            raise LayerError(
                f"the layer {self.name} returned {found} for x of shape {list(x.shape)}: its output width "
                f"must be {self.channels} (with several heads, set concat=False or divide out_channels)"
            )
        return out

    def attention(self, x: Tensor, edge_index: Tensor, inputs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The edges that the layer attends over, which need not be those given, and their weights [E, H]."""
        if "return_attention_weights" not in inspect.signature(self.conv.forward).parameters:
            raise LayerError(
                f"the layer {self.name} has no attention weights: it takes no return_attention_weights"
            )
        arguments = {name: inputs[name] for name in self.inputs}
        match self.conv(x, edge_index, **arguments, return_attention_weights=True):
            case (_, (Tensor() as edges, Tensor() as weights)) if edges.shape == (2, *weights.shape[:1]):
                return torch.stack([edges[0], edges[1]]), weights.unsqueeze(-1).flatten(1)
        raise LayerError(f"the layer {self.name} must return (x, (edge_index, weights)), with a row per edge")

    def used_edge_inputs(self) -> list[str]:
        """The edge inputs that change the output. A signature cannot tell: convs ignore some of theirs."""
        with torch.random.fork_rng(devices=[]), torch.no_grad():
            torch.default_generator.manual_seed(0)
            probe = copy.deepcopy(self).cpu().float().eval()
            x = torch.randn(8, self.channels)
            first, second = (
                {
                    "edge_index": torch.randint(len(x), (2, 32)),
                    "edge_type": torch.randint(len(EdgeType), (32,)),
                    "edge_attr": torch.randn(32, self.edge_dim),
                }
                for _ in range(2)
            )

            def run(inputs: dict[str, Tensor]) -> Tensor:
                return probe(
                    x, inputs["edge_index"], inputs | {"batch": torch.zeros(len(x), dtype=torch.long)}
                )

            run(first)  # Gives lazy parameters their shapes.
            for parameter in probe.parameters():
                parameter.normal_(std=0.1)  # A term that starts at zero still counts.
            return [name for name in first if not run(first | {name: second[name]}).allclose(run(first))]


def _built_without_edge_features(conv: nn.Module, edge_attr: inspect.Parameter) -> bool:
    """Given `edge_attr` all the same, such a conv ignores it, fails, or adds it to its messages."""
    if edge_attr.default is edge_attr.empty:
        return False
    if hasattr(conv, "edge_dim"):
        return conv.edge_dim is None
    # Some of PyG's own have another name for that width.
    is_pygs = type(conv).__module__.startswith("torch_geometric.")
    return is_pygs and "edge_dim" not in inspect.signature(type(conv)).parameters
