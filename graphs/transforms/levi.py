"""The graph of "MedWriter: Knowledge-Aware Medical Text Generation", section 2.2."""

from torch_geometric.data import Data
from torch_geometric.transforms import BaseTransform

from graphs.transforms.connections import GlobalNode, SelfLoops, Symmetric
from graphs.transforms.relation_nodes import RelationNodes, ReverseRelationNodes


class LeviTransform(BaseTransform):
    """Turns relations into nodes, and adds reverse relation nodes, a global node and self-loops.

    By default, n entities and t distinct triples give n + 2t + 1 nodes, in the order entities, relations,
    reverse relations, global node, and 6t + 3n + 1 edges.

    Args:
        reverse: Add `o -> p' -> s` beside `s -> p -> o`.
        global_node: Add a node that is joined to every entity.
        self_loops: Add a loop to every node.
        symmetric: Mirror every edge. Subject and object then differ by `edge_type` alone.
    """

    def __init__(
        self, reverse: bool = True, global_node: bool = True, self_loops: bool = True, symmetric: bool = False
    ) -> None:
        self.reverse = reverse
        self.global_node = global_node
        self.self_loops = self_loops
        self.symmetric = symmetric

    def forward(self, data: Data) -> Data:
        for step, wanted in (
            (RelationNodes, True),
            (ReverseRelationNodes, self.reverse),
            (GlobalNode, self.global_node),
            (SelfLoops, self.self_loops),
            (Symmetric, self.symmetric),
        ):
            if wanted:
                data = step().forward(data)
        return data

    def __repr__(self) -> str:
        return f"LeviTransform({', '.join(f'{name}={value}' for name, value in vars(self).items())})"
