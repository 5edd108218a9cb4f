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
        random = Random(repr(content))
        ends = _shuffled(data.edge_index.t().tolist(), data.edge_relation_ids.tolist(), random)
        data.edge_index = data.edge_index.new_tensor(ends).view(-1, 2).t().contiguous()
        return data

    def __repr__(self) -> str:
        return f"ShuffleEdges(seed={self.seed})"


def _shuffled(ends: list[list[int]], relations: list[int], random: Random) -> list[list[int]]:
    """A Fisher-Yates shuffle of all subjects and objects, which skips swaps that would repeat a triple."""

    def triples(*rows: int) -> set[tuple[int, ...]]:
        return {(relations[row], *ends[row]) for row in rows}

    taken = triples(*range(len(ends)))
    for place in range(1, 2 * len(ends)):
        row, side = divmod(place, 2)  # Side 0 is the subject, and side 1 the object.
        other, other_side = divmod(random.randint(0, place), 2)
        before = triples(row, other)
        original = (ends[row][side], ends[other][other_side])
        ends[other][other_side], ends[row][side] = original
        after = triples(row, other)
        if len(after) < len(before) or (after - before) & taken:
            ends[row][side], ends[other][other_side] = original
        else:
            taken -= before
            taken |= after
    return ends
