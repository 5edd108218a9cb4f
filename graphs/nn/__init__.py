"""The graph encoder and its swappable layers."""

from graphs.nn.attention import GraphAttention
from graphs.nn.encoder import GraphEncoder
from graphs.nn.layer_adapter import LayerError
from graphs.nn.layers import LAYERS, Layer

__all__ = ["LAYERS", "GraphAttention", "GraphEncoder", "Layer", "LayerError"]
