"""The time that the Levi transform takes for a million random triples."""

from statistics import median
from timeit import repeat

import torch
from torch_geometric.data import Data

from benchmarks.record import record
from graphs import LeviTransform

TRIPLES, ENTITIES, RELATIONS = 1_000_000, 200_000, 100


def main() -> None:
    torch.manual_seed(0)
    edge_index, edge_type = torch.randint(ENTITIES, (2, TRIPLES)), torch.randint(RELATIONS, (TRIPLES,))
    data = Data(edge_index=edge_index, edge_type=edge_type, num_nodes=ENTITIES)
    seconds = median(repeat(lambda: LeviTransform()(data), number=1, repeat=5))
    record("levi", {"triples": TRIPLES, "seconds": round(seconds, 2)})


if __name__ == "__main__":
    main()
