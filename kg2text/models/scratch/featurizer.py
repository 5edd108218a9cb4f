"""From an example to tensors."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.data import Batch, Data

from graphs import EdgeType, KnowledgeGraph, NodeType
from graphs.transforms import split_nodes
from kg2text.config import Config
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.fact_tracking import fact_table
from kg2text.models.graph_builder import GraphBuilder, flatten_graph, relation_node_triples
from kg2text.models.inputs import CopySource, EncodedExample, InputBatch, Kind
from kg2text.models.plugins import Transform
from kg2text.models.scratch.tokenizer import Tokenizer
from kg2text.models.vocabulary import END, ExampleVocabulary

# The share of name tokens that an example with `token_dropout` treats as unknown.
DROPPED_SHARE = 0.3
_COPIED = {NodeType.ENTITY: Kind.ENTITY, NodeType.RELATION: Kind.RELATION}


class _Label(NamedTuple):
    text: str
    tokens: Sequence[str]
    kind: Kind
    owners: Sequence[int]
    node: int | None = None
    ends: tuple[int, int] | None = None  # The subject's and object's nodes, if the relation is an edge.


class CopyFeaturizer:
    """Gives the copy model the tokens that it may copy, the graph and the target."""

    def __init__(self, config: Config, tokenizer: Tokenizer, transform: Transform | None) -> None:
        self.config, self.tokenizer, self.transform = config, tokenizer, transform
        self.tokenize_label = lru_cache(maxsize=1 << 16)(tokenizer.tokenize)
        self.reads_keywords = config.model.topic_encoder
        self.build_graph: Callable[[KnowledgeGraph], Data] | None = None
        if config.model.reads_graph:
            self.build_graph = GraphBuilder(config.graph, transform)
        elif config.model.encoder == "sequence":
            self.build_graph = flatten_graph
        self.token_nodes = config.graph.nodes == "token" or config.model.encoder == "sequence"

    def __reduce__(self) -> tuple[Any, ...]:
        return CopyFeaturizer, (self.config, self.tokenizer, self.transform)  # A cache cannot be pickled.

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.tokenize(text))

    def encode(self, example: Example, token_dropout: Random | None = None) -> EncodedExample:
        keywords, data = self.route(example)
        labels = self._keyword_labels(keywords) + ([] if data is None else self._graph_labels(data))
        if not labels:
            raise UserError(f"example {example.id}: the transform left no keyword, entity or relation")
        vocabulary = self._example_vocabulary(labels, token_dropout)

        label_ids = [vocabulary.encode(label.tokens) for label in labels]
        source = [
            (token, position, len(ids), label.kind, label.owners[position])
            for label, ids in zip(labels, label_ids, strict=True)
            for position, token in enumerate(ids)
        ]
        facts = None
        if data is not None and self.config.model.tracks_facts:
            # The mirror images of triples that are edges come after the triples, and state nothing more.
            most_edges = len(example.graph.triples) if self.config.graph.symmetric else None
            facts = _facts(labels, label_ids, data, most_edges)
        graph = None if data is None else self._graph_tensors(data, vocabulary)
        target = []
        if example.text:
            spellings = [label.text for label in labels if label.kind != Kind.RELATION]
            target = [*vocabulary.encode(self.tokenizer.tokenize(example.text[0], spellings)), END]
        nodes = 0
        if graph is not None:
            nodes = len(graph.tokens) if self.token_nodes else graph.num_nodes
        size = len(target) + max(len(source), nodes)
        name_ids = [ids for label, ids in zip(labels, label_ids, strict=True) if label.kind != Kind.RELATION]
        return EncodedExample(
            _longs(source), facts, graph, _longs(target), label_ids, name_ids, vocabulary, size
        )

    def collate(self, encoded: Sequence[EncodedExample]) -> InputBatch:
        source = CopySource.collate([item.source for item in encoded], [item.facts for item in encoded])
        target = pad_sequence([example.target for example in encoded], batch_first=True)
        graph = None
        if self.build_graph is not None:
            graph = Batch.from_data_list([example.graph for example in encoded])
            if self.token_nodes:
                origin = split_nodes(graph, graph.token_counts.clamp(min=1))
                graph.token_counts = graph.token_counts.clamp(max=1)[origin]
        extension = max(len(example.vocabulary.extra) for example in encoded)
        return InputBatch(source, graph, target, extension)

    def route(self, example: Example) -> tuple[Sequence[str], Data | None]:
        """The keywords and the graph. Where the model lacks one encoder, the other takes the names."""
        if self.build_graph is None:
            return example.keywords or example.names, None
        keywords, entities, labels = example.keywords, example.entities, example.labels
        if keywords and not self.reads_keywords:
            # Keys are stripped, so the space keeps a keyword apart from an entity with that key.
            lone = {f" {keyword}": keyword for keyword in keywords if keyword not in example.names}
            keywords, entities, labels = (), (*entities, *lone), labels | lone
        return keywords, self.build_graph(KnowledgeGraph(example.triples, entities, labels))

    def _example_vocabulary(self, labels: Sequence[_Label], dropout: Random | None) -> ExampleVocabulary:
        if not self.config.model.copy_head:
            return ExampleVocabulary(self.tokenizer.vocabulary, copyable=())
        dropped = set()
        if dropout is not None:
            names = (token for label in labels if label.kind != Kind.RELATION for token in label.tokens)
            dropped = {token for token in dict.fromkeys(names) if dropout.random() < DROPPED_SHARE}
        copyable = (token for label in labels for token in label.tokens)
        return ExampleVocabulary(self.tokenizer.vocabulary, copyable, dropped)

    def _keyword_labels(self, keywords: Sequence[str]) -> list[_Label]:
        labels, row = [], 0
        for keyword in keywords:
            tokens = self.tokenize_label(keyword)
            labels.append(_Label(keyword, tokens, Kind.KEYWORD, range(row, row + len(tokens))))
            row += len(tokens)
        return labels

    def _graph_labels(self, data: Data) -> list[_Label]:
        labels, first_rows, row = [], [], 0
        for node, (text, node_type) in enumerate(zip(data.label, data.node_type.tolist(), strict=True)):
            tokens = self.tokenize_label(text)
            if tokens and node_type in _COPIED:
                owners = range(row, row + len(tokens)) if self.token_nodes else [row] * len(tokens)
                labels.append(_Label(text, tokens, _COPIED[node_type], owners, node))
            first_rows.append(row)
            row += max(len(tokens), 1) if self.token_nodes else 1
        if "edge_relation_ids" in data:
            # A relation that is an edge has no state of its own, and borrows its object's.
            triples = data.edge_type == EdgeType.SUBJECT_TO_OBJECT
            pairs, relations = (
                data.edge_index[:, triples].t().tolist(),
                data.edge_relation_ids[triples].tolist(),
            )
            for (subject, object_), relation in zip(pairs, relations, strict=True):
                text = data.relation_label[relation]
                tokens = self.tokenize_label(text)
                owners = [first_rows[object_]] * len(tokens)
                labels.append(_Label(text, tokens, Kind.RELATION, owners, ends=(subject, object_)))
        return labels

    def _graph_tensors(self, data: Data, vocabulary: ExampleVocabulary) -> Data:
        node_ids = [vocabulary.encode(self.tokenize_label(text)) for text in data.label]
        tokens = [(token, position, len(ids)) for ids in node_ids for position, token in enumerate(ids)]
        counts = [len(ids) for ids in node_ids]
        graph = Data(
            num_nodes=len(counts),
            edge_index=data.edge_index,
            edge_type=data.edge_type,
            node_type=data.node_type,
            relation_ids=data.relation_ids,
            edge_attr=data.edge_attr,
            tokens=_longs(tokens).view(-1, 3),
            token_counts=_longs(counts),
        )
        if "edge_relation_ids" in data:
            relations = [vocabulary.encode(self.tokenize_label(text)) for text in data.relation_label]
            graph.edge_relation_ids = data.edge_relation_ids
            graph.relation_tokens = _longs([token for ids in relations for token in ids])
            graph.relation_token_counts = _longs([len(ids) for ids in relations])
            graph.num_relations = len(relations)
        return graph


def _facts(labels: Sequence[_Label], ids: Sequence[list[int]], data: Data, most_edges: int | None) -> Tensor:
    """The graph's triples, as places among the tokens. A transform may have left a label empty."""
    starts = accumulate(map(len, ids), initial=0)
    placed = [
        (start, label, tokens) for start, label, tokens in zip(starts, labels, ids, strict=False) if tokens
    ]
    start_of = {label.node: start for start, label, _ in placed if label.node is not None}
    triples = [(s, start_of[r], o) for s, r, o in relation_node_triples(data) if r in start_of]
    edges = [(label.ends[0], start, label.ends[1]) for start, label, _ in placed if label.ends is not None]
    return fact_table(
        [
            (start_of[s], r, start_of[o])
            for s, r, o in triples + edges[:most_edges]
            if s in start_of and o in start_of
        ],
        {start: tokens for start, _, tokens in placed},
    )


def _longs(values: Sequence[object]) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.int64))  # Several times quicker than torch.tensor.
