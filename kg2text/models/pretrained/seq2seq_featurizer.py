"""Examples and batches as a pretrained encoder-decoder reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.data import Data

from graphs import KnowledgeGraph
from kg2text.data.example import Example
from kg2text.models.graph_builder import GraphBuilder
from kg2text.models.inputs import CopySource
from kg2text.models.pretrained.adapters import AlignedGraph, align
from kg2text.models.pretrained.backbone import Backbone
from kg2text.models.pretrained.placeholders import Placeholders
from kg2text.models.pretrained.prompt import Prompted, build_prompt, padded, require_fit
from kg2text.models.vocabulary import PAD


@dataclass(frozen=True)
class Seq2SeqItem(Prompted):
    """`source` [S, 5] holds the fields of `CopySource`, with a token's place in the prompt as its owner."""

    source: Tensor
    graph: Data | None

    @property
    def size(self) -> int:
        return len(self.prompt) + len(self.target)


class Seq2SeqBatch(NamedTuple):
    ids: Tensor  # [B, prompt tokens]
    mask: Tensor  # [B, prompt tokens]
    source: CopySource
    graph: AlignedGraph | None
    target: Tensor  # [B, T]


class Seq2SeqFeaturizer:
    """Gives the prompt, the tokens in it that may be copied, and the graph if the model has adapters."""

    def __init__(self, backbone: Backbone, build_graph: GraphBuilder | None) -> None:
        self.backbone, self.build_graph = backbone, build_graph

    def count_tokens(self, text: str) -> int:
        return len(self.backbone.tokenizer.encode(text))

    def encode(self, example: Example, token_dropout: Random | None = None) -> Seq2SeqItem:
        tokenizer, framing, limit = (
            self.backbone.tokenizer,
            self.backbone.framing,
            self.backbone.max_positions,
        )
        placeholders = Placeholders(tokenizer, example.input_labels)
        prompt, spans = build_prompt(example, tokenizer, placeholders, framing.before, [framing.end])
        require_fit(example, "input", len(prompt), limit)
        max_new_tokens = limit - len(framing.opening)
        target = [*tokenizer.encode(placeholders.hide(example.text[0])), framing.end] if example.text else []
        require_fit(example, "text", len(target), max_new_tokens + 1)

        # An entity is copied from where it first stands.
        first = {(span.kind, span.key): span for span in reversed(spans)}
        source = [
            (prompt[place], place - span.start, span.stop - span.start, span.kind, place)
            for span in sorted(first.values(), key=lambda span: span.start)
            for place in range(span.start, span.stop)
        ]
        data = None
        if self.build_graph is not None:
            graph = KnowledgeGraph(example.triples, example.entities, example.labels)
            data = align(self.build_graph(graph), graph, spans)
        return Seq2SeqItem(
            tokenizer, placeholders, prompt, spans, target, max_new_tokens, torch.tensor(source), data
        )

    def collate(self, encoded: Sequence[Seq2SeqItem]) -> Seq2SeqBatch:
        ids = padded([item.prompt for item in encoded], value=-1)
        source = pad_sequence([item.source for item in encoded], batch_first=True)
        graphs = [item.graph for item in encoded if item.graph is not None]
        return Seq2SeqBatch(
            ids.clamp(min=0),
            ids >= 0,
            CopySource(*source.permute(2, 0, 1).contiguous()),
            AlignedGraph.of(graphs, ids.size(1)) if graphs else None,
            # In T5 and BART alike, no text holds the id that the copy head takes for padding.
            padded([item.target for item in encoded], PAD),
        )
