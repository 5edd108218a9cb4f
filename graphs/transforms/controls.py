"""Controls that show whether a model makes use of the graph's structure."""

from random import Random

from torch_geometric.data import Data
from torch_geometric.transforms import BaseTransform

from graphs.transforms.editing import edges_of_type
from graphs.transforms.typed_graph import typed
from graphs.transforms.types import EdgeType


class ShuffleEdges(BaseTransform):
    """Gives every triple a random subject and object among the entities that are in a triple.

    Nodes, labels, relations and the entities' degrees stay, and so does the number of distinct triples. The
    result is a function of the seed and the graph alone. Apply it before `LeviTransform`, so that reverse
    nodes do not give the true edges away.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def forward(self, data: Data) -> Data:
        data = typed(data)
        if len(edges_of_type(data, EdgeType.SUBJECT_TO_OBJECT)) < data.num_edges:
            raise ValueError("shuffle edges before any other transform")
        # Names are part of the seed, or all graphs of one shape would be rewired alike, which can be learnt.
        content = (self.seed, data.edge_index.tolist(), data.label if "label" in data else None)
        ends = _shuffled(data.edge_index.t().tolist(), data.edge_relation_ids.tolist(), Random(repr(content)))
        data.edge_index = data.edge_index.new_tensor(ends).view(-1, 2).t().contiguous()
        return data

    def __repr__(self) -> str:
        return f"ShuffleEdges(seed={self.seed})"


def _shuffled(ends: list[list[int]], relations: list[int], random: Random) -> list[list[int]]:
    """Fisher and Yates's shuffle of all ends, without the swaps that would make two triples the same."""

    def triples(*rows: int) -> set[tuple[int, ...]]:
        return {(relations[row], *ends[row]) for row in rows}

    taken = triples(*range(len(ends)))
    for place in range(1, 2 * len(ends)):
        (row, side), (other, other_side) = divmod(place, 2), divmod(random.randint(0, place), 2)
        before, kept = triples(row, other), (ends[row][side], ends[other][other_side])
        ends[other][other_side], ends[row][side] = kept
        after = triples(row, other)
        if len(after) < len(before) or (after - before) & taken:
            ends[row][side], ends[other][other_side] = kept
        else:
            taken -= before
            taken |= after
    return ends
