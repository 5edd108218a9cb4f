"""Examples and batches as a pretrained encoder-decoder reads them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import Data

from graphs import EdgeType, KnowledgeGraph
from kg2text.data.example import Example
from kg2text.models.fact_tracking import fact_table
from kg2text.models.graph_builder import GraphBuilder, relation_node_triples
from kg2text.models.inputs import CopySource, Kind
from kg2text.models.pretrained.adapters import AlignedGraph, align
from kg2text.models.pretrained.backbone import Backbone
from kg2text.models.pretrained.placeholders import Placeholders
from kg2text.models.pretrained.prompt import LabelSpan, Prompted, build_prompt, padded, require_fit
from kg2text.models.vocabulary import PAD


@dataclass(frozen=True)
class Seq2SeqItem(Prompted):
    """`source` [S, 5] holds the fields of `CopySource`, with a token's place in the prompt as its owner."""

    source: Tensor
    facts: Tensor | None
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

    def __init__(self, backbone: Backbone, build_graph: GraphBuilder | None, tracks_facts: bool) -> None:
        self.backbone, self.build_graph, self.tracks_facts = backbone, build_graph, tracks_facts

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
        data = facts = None
        if self.build_graph is not None:
            graph = example.graph
            transformed = self.build_graph(graph)
            data = align(transformed, graph, spans)
            if self.tracks_facts:
                facts = _facts(transformed, graph, first, prompt)
        return Seq2SeqItem(
            tokenizer, placeholders, prompt, spans, target, max_new_tokens, torch.tensor(source), facts, data
        )

    def collate(self, encoded: Sequence[Seq2SeqItem]) -> Seq2SeqBatch:
        ids = padded([item.prompt for item in encoded], value=-1)
        graphs = [item.graph for item in encoded if item.graph is not None]
        return Seq2SeqBatch(
            ids.clamp(min=0),
            ids >= 0,
            CopySource.collate([item.source for item in encoded], [item.facts for item in encoded]),
            AlignedGraph.of(graphs, ids.size(1)) if graphs else None,
            # In T5 and BART alike, no text holds the id that the copy head takes for padding.
            padded([item.target for item in encoded], PAD),
        )


def _facts(
    data: Data, graph: KnowledgeGraph, spans: Mapping[tuple[Kind, Any], LabelSpan], prompt: Sequence[int]
) -> Tensor:
    """The triples of the transformed graph, whose entity and relation nodes are in the order of `graph`.

    Args:
        spans: Where each label first stands in the prompt. Those tokens, in order, may be copied.
    """
    in_order = sorted(spans, key=lambda key: spans[key].start)
    tokens = [prompt[spans[key].start : spans[key].stop] for key in in_order]
    start_of = dict(zip(in_order, accumulate(map(len, tokens), initial=0), strict=False))
    entities = {node: start_of[Kind.ENTITY, key] for node, key in enumerate(graph.entities)}
    relations = [start_of[Kind.RELATION, triple] for triple in graph.triples]

    triples: list[tuple[int, int | None, int]] = []
    if "edge_relation_ids" in data:
        # Each edge takes the next of its relation's places, and a mirror image finds none left.
        places: dict[int, list[int]] = defaultdict(list)
        for triple, start in zip(graph.triples, relations, strict=True):
            places[graph.relations.index(triple.predicate)].append(start)
        edges = data.edge_type == EdgeType.SUBJECT_TO_OBJECT
        for s, o, relation in zip(
            *data.edge_index[:, edges].tolist(), data.edge_relation_ids[edges].tolist(), strict=True
        ):
            triples.append((s, places[relation].pop(0) if places[relation] else None, o))
    else:
        relation_nodes = dict(enumerate(relations, len(entities)))
        triples += [(s, relation_nodes.get(r), o) for s, r, o in relation_node_triples(data)]
    # Nodes that a transform added have no tokens.
    return fact_table(
        [
            (entities[s], r, entities[o])
            for s, r, o in triples
            if r is not None and s in entities and o in entities
        ],
        dict(zip(start_of.values(), tokens, strict=True)),
    )
