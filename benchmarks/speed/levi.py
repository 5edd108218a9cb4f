"""The Levi transform of random triples."""

from collections.abc import Iterator, Sequence

import networkx as nx
import torch
from torch_geometric.data import Data

from benchmarks.speed.measure import CPU, Row, alternate
from graphs import EdgeType, LeviTransform, NodeType

RELATIONS, TRIPLES_PER_ENTITY = 100, 5


def levi_rows(rounds: int = 3) -> Iterator[Row]:
    data, large = random_triples(100_000), random_triples(1_000_000)
    triples = list(
        zip(data.edge_index[0].tolist(), data.edge_type.tolist(), data.edge_index[1].tolist(), strict=True)
    )
    contenders = {
        "ours": lambda _: LeviTransform()(data),
        "peer": lambda _: networkx_levi(triples, data.num_nodes),
        "large": lambda _: LeviTransform()(large),
    }
    seconds = alternate(contenders, rounds, CPU)
    yield Row.of("Levi transform, 100,000 triples", "networkx", seconds["ours"], seconds["peer"])
    yield Row.alone("Levi transform, a million triples", seconds["large"])


def random_triples(count: int) -> Data:
    torch.manual_seed(0)
    entities = count // TRIPLES_PER_ENTITY
    edge_index, edge_type = torch.randint(entities, (2, count)), torch.randint(RELATIONS, (count,))
    return Data(edge_index=edge_index, edge_type=edge_type, num_nodes=entities)


def networkx_levi(triples: Sequence[tuple[int, int, int]], num_entities: int) -> nx.DiGraph:
    """The Levi graph in networkx, built in bulk calls. Turning it into tensors would take longer still."""
    triples = list(dict.fromkeys(triples))
    graph = nx.DiGraph()
    entities = range(num_entities)
    hub = num_entities + 2 * len(triples)
    graph.add_nodes_from(entities, node_type=NodeType.ENTITY)
    forward = list(enumerate(triples, num_entities))
    backward = [(node + len(triples), triple[::-1]) for node, triple in forward]
    for nodes, node_type, arriving, leaving in (
        (forward, NodeType.RELATION, EdgeType.SUBJECT_TO_RELATION, EdgeType.RELATION_TO_OBJECT),
        (backward, NodeType.REVERSE_RELATION, EdgeType.OBJECT_TO_REVERSE, EdgeType.REVERSE_TO_SUBJECT),
    ):
        graph.add_nodes_from(((node, {"relation": p}) for node, (_, p, _) in nodes), node_type=node_type)
        graph.add_edges_from(((start, node) for node, (start, _, _) in nodes), edge_type=arriving)
        graph.add_edges_from(((node, end) for node, (_, _, end) in nodes), edge_type=leaving)
    graph.add_node(hub, node_type=NodeType.GLOBAL)
    graph.add_edges_from(((node, hub) for node in entities), edge_type=EdgeType.TO_GLOBAL)
    graph.add_edges_from(((hub, node) for node in entities), edge_type=EdgeType.FROM_GLOBAL)
    graph.add_edges_from(((node, node) for node in range(hub + 1)), edge_type=EdgeType.SELF_LOOP)
    return graph
