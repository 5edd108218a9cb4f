"""Graph layers between the blocks of a pretrained encoder, attached by hooks."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.data import Batch, Data

from graphs import KnowledgeGraph, NodeType
from graphs.ops import scatter
from kg2text.config import ModelConfig
from kg2text.errors import UserError
from kg2text.models.graph_encoder import build_graph_encoder
from kg2text.models.inputs import Kind
from kg2text.models.plugins import Plugins
from kg2text.models.pretrained.prompt import LabelSpan

# An adapter's unit of output, as a share of the size of the states that it adds to. T5's are in the hundreds.
STEP = 0.1


class AlignedGraph(NamedTuple):
    """A batch of graphs, and pairs of a node and a token of its label, counted over the padded prompts."""

    graph: Batch
    nodes: Tensor
    tokens: Tensor

    @classmethod
    def of(cls, graphs: Sequence[Data], width: int) -> "AlignedGraph":
        batch = Batch.from_data_list(graphs)
        return cls(batch, batch.owner_index, batch.places + width * batch.batch[batch.owner_index])


def align(data: Data, graph: KnowledgeGraph, spans: Sequence[LabelSpan]) -> Data:
    """The tensors of `data`, with the prompt's tokens (`places`) of each node (`owner_index`)."""
    places: dict[tuple[Kind, Any], list[int]] = defaultdict(list)
    for span in spans:
        places[span.kind, span.key] += range(span.start, span.stop)
    entities = [(graph.label(key), places[Kind.ENTITY, key]) for key in graph.entities]
    triples = [(triple.predicate, places[Kind.RELATION, triple]) for triple in graph.triples]
    waiting = {
        NodeType.ENTITY: iter(entities),
        NodeType.RELATION: iter(triples),
        NodeType.REVERSE_RELATION: iter(triples),
    }
    pairs = []
    for node, (label, node_type) in enumerate(zip(data.label, data.node_type.tolist(), strict=True)):
        expected, tokens = next(waiting.get(node_type, iter(())), (label, []))
        if label != expected:
            raise UserError(
                "with a backbone, a transform may add nodes but not rename, remove or reorder any"
            )
        pairs += [(node, place) for place in tokens]
    owners, positions = torch.tensor(pairs, dtype=torch.long).view(-1, 2).t()
    kept = {name: data[name] for name in ("edge_index", "edge_type", "node_type", "relation_ids")}
    return Data(
        num_nodes=data.num_nodes, edge_attr=data.edge_attr, owner_index=owners, places=positions, **kept
    )


class GraphAdapter(nn.Module):
    """Pools tokens into nodes, passes messages, and adds each node's state to its tokens. It starts at 0."""

    def __init__(self, width: int, config: ModelConfig, plugins: Plugins) -> None:
        super().__init__()
        self.down = nn.Linear(width, config.channels)
        self.graph = build_graph_encoder(config, 1, plugins)
        self.up = nn.Linear(config.channels, width, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor, aligned: AlignedGraph) -> Tensor:
        graph, nodes, tokens = aligned
        flat = states.flatten(0, 1)
        x = self.down(F.layer_norm(flat, flat.shape[1:])).index_select(0, tokens)
        counts = scatter(x.new_ones(len(x)), nodes, graph.num_nodes).clamp(min=1)
        x = self.graph(scatter(x, nodes, graph.num_nodes) / counts.unsqueeze(1), graph)
        messages = self.up(scatter(x.index_select(0, nodes), tokens, len(flat)))
        size = flat.detach().float().square().mean(dim=1, keepdim=True).sqrt()
        return states + (STEP * size * messages).to(states.dtype).view_as(states)


class GraphAdapters(nn.ModuleList):
    """`model.encoder_layers` adapters, spread evenly over the encoder's blocks up to the last."""

    def __init__(self, width: int, num_blocks: int, config: ModelConfig, plugins: Plugins) -> None:
        super().__init__(GraphAdapter(width, config, plugins) for _ in range(config.encoder_layers))
        self.after = [math.ceil((place + 1) * num_blocks / len(self)) - 1 for place in range(len(self))]

    @contextmanager
    def attached(self, blocks: nn.ModuleList, aligned: AlignedGraph) -> Iterator[None]:
        with ExitStack() as hooks:
            for adapter, block in zip(self, self.after, strict=True):
                hooks.enter_context(blocks[block].register_forward_hook(partial(_adapt, adapter, aligned)))
            yield


def _adapt(adapter: nn.Module, aligned: AlignedGraph, _block: nn.Module, _inputs: Any, output: Any) -> Any:
    # T5's blocks also return their position bias.
    if isinstance(output, tuple):
        return adapter(output[0], aligned), *output[1:]
    return adapter(output, aligned)
