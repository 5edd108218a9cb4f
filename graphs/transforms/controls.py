"""Controls that show whether a model makes use of the graph's structure."""

import zlib

import torch
from torch_geometric.data import Data
from torch_geometric.transforms import BaseTransform

from graphs.transforms.editing import edges_of_type
from graphs.transforms.typed_graph import typed
from graphs.transforms.types import EdgeType


class ShuffleEdges(BaseTransform):
    """Gives every triple a random subject and object among the entities that are in a triple.

    Nodes, labels, relations and the entities' degrees stay. The result is a function of the seed and the
    graph alone. Apply it before `LeviTransform`, so that reverse nodes do not give the true edges away.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def forward(self, data: Data) -> Data:
        data = typed(data)
        if len(edges_of_type(data, EdgeType.SUBJECT_TO_OBJECT)) < data.num_edges:
            raise ValueError("shuffle edges before any other transform")
        # Names are part of the seed, or all graphs of one shape would be rewired alike, which can be learnt.
        content = (self.seed, data.edge_index.tolist(), data.label if "label" in data else None)
        generator = torch.Generator().manual_seed(zlib.crc32(repr(content).encode()))
        ends = data.edge_index.flatten()
        data.edge_index = ends[torch.randperm(len(ends), generator=generator)].view_as(data.edge_index)
        return data

    def __repr__(self) -> str:
        return f"ShuffleEdges(seed={self.seed})"
