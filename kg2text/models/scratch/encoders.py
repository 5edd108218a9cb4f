"""The encoders, and the memory that they leave for the decoder."""

import copy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torch_geometric.data import Batch
from torch_geometric.utils import cumsum, to_dense_batch

from graphs import NodeType
from graphs.nn import GraphEncoder
from graphs.ops import scatter
from kg2text.config import Config
from kg2text.models.graph_encoder import build_graph_encoder
from kg2text.models.inputs import InputBatch, Kind
from kg2text.models.plugins import Plugins
from kg2text.models.scratch.embedding import TokenEmbedding


class EncoderOutput(NamedTuple):
    """What one encoder made of a batch. There is always at least one slot, though it may be masked."""

    states: Tensor  # [B, slots, C]
    mask: Tensor  # [B, slots]
    summary: Tensor  # [B, C]


class Memory(NamedTuple):
    outputs: list[EncoderOutput]  # The keywords' first, if the model reads them.
    tokens: Tensor  # [B, S, C], a vector per token that can be copied


class SequenceEncoder(nn.Module):
    """A bidirectional GRU: MedWriter's topic encoder (Eq. 1), and GraphSeq's second encoder."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.gru = nn.GRU(channels, channels // 2, batch_first=True, bidirectional=True)

    def forward(self, x: Tensor, mask: Tensor) -> EncoderOutput:
        lengths = mask.sum(dim=1).clamp(min=1).cpu()
        packed = pack_padded_sequence(x.float(), lengths, batch_first=True, enforce_sorted=False)
        # Asked for bf16, cuDNN would run in fp16, where unscaled gradients underflow.
        with torch.autocast(x.device.type, enabled=False):
            packed, last = self.gru(packed)
        states, _ = pad_packed_sequence(packed, batch_first=True)
        # An empty sequence was given one step, whose result must not count.
        return EncoderOutput(states, mask[:, : states.size(1)], torch.cat(tuple(last), dim=1) * mask[:, :1])


class FlatGraphEncoder(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.node_type_embedding = nn.Embedding(len(NodeType), channels)
        self.sequence = SequenceEncoder(channels)

    def forward(self, graph: Batch, embedding: TokenEmbedding) -> EncoderOutput:
        x = embedding.in_label(*graph.tokens.t()) + self.node_type_embedding(graph.node_type)
        return self.sequence(*_padded(x, graph))


class LabelledGraphEncoder(nn.Module):
    """Embeds nodes, and edges if they carry relations, as the mean of their tokens; then encodes them."""

    def __init__(self, config: Config, plugins: Plugins) -> None:
        super().__init__()
        model = config.model
        self.token_nodes = config.graph.nodes == "token"
        self.graph = build_graph_encoder(model, model.encoder_layers, plugins)
        self.relation = None if config.graph.levi else nn.Linear(model.channels, model.edge_dim, bias=False)

    def forward(self, graph: Batch, embedding: TokenEmbedding) -> EncoderOutput:
        tokens = embedding.in_label(*graph.tokens.t()) if self.token_nodes else embedding(graph.tokens[:, 0])
        if self.relation is not None:
            relations = _means(self.relation(embedding(graph.relation_tokens)), graph.relation_token_counts)
            # Each graph numbers its relations from 0. Row 0 is for edges that carry none.
            rows = 1 + graph.edge_relation_ids + cumsum(graph.num_relations)[graph.batch[graph.edge_index[0]]]
            words = F.embedding(rows * (graph.edge_relation_ids >= 0), F.pad(relations, (0, 0, 1, 0)))
            graph = copy.copy(graph)
            graph.edge_attr = words if graph.edge_attr is None else words + graph.edge_attr
        states = self.graph(_means(tokens, graph.token_counts), graph)
        return EncoderOutput(*_padded(states, graph), GraphEncoder.pool(states, graph))


class InputEncoder(nn.Module):
    """Reads the keywords, the graph or both. A token's key joins its owner's state, itself and its place."""

    def __init__(self, config: Config, plugins: Plugins) -> None:
        super().__init__()
        channels = config.model.channels
        self.topic = SequenceEncoder(channels) if config.model.topic_encoder else None
        self.graph: LabelledGraphEncoder | FlatGraphEncoder | None = None
        if config.model.reads_graph:
            self.graph = LabelledGraphEncoder(config, plugins)
        elif config.model.encoder == "sequence":
            self.graph = FlatGraphEncoder(channels)
        self.num_encoders = (self.topic is not None) + (self.graph is not None)
        self.norm = nn.LayerNorm(channels)

    def forward(self, batch: InputBatch, embedding: TokenEmbedding) -> Memory:
        source = batch.source
        tokens = embedding.in_label(source.ids, source.position, source.length)
        is_keyword = source.mask & (source.kind == Kind.KEYWORD)
        outputs, owners = [], source.owner
        if self.topic is not None:
            outputs.append(self.topic(tokens, is_keyword))
        if self.graph is not None:
            # The nodes' states follow those of the keywords.
            keyword_slots = sum(output.states.size(1) for output in outputs)
            owners = torch.where(is_keyword, owners, owners + keyword_slots)
            outputs.append(self.graph(batch.graph, embedding))
        states = torch.cat([output.states for output in outputs], dim=1)
        rows = owners + states.size(1) * torch.arange(len(states), device=states.device).unsqueeze(1)
        return Memory(outputs, self.norm(F.embedding(rows, states.flatten(0, 1)) + 0.5 * tokens))


def _means(vectors: Tensor, counts: Tensor) -> Tensor:
    groups = torch.repeat_interleave(counts, output_size=len(vectors))
    return scatter(vectors, groups, len(counts)) / counts.clamp(min=1).unsqueeze(1)


def _padded(x: Tensor, graph: Batch) -> tuple[Tensor, Tensor]:
    largest = max(1, int(graph.ptr.diff().max()))
    return to_dense_batch(x, graph.batch, max_num_nodes=largest, batch_size=graph.num_graphs)
