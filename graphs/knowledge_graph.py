"""Triples and lone entities, to and from PyG and networkx."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:  # Both are slow to import, and only the conversions need them.
    import networkx as nx
    from torch_geometric.data import Data

RELATION_ATTRIBUTES = ("relation", "predicate", "label", "type")


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str


class KnowledgeGraph:
    """A set of triples, and entities that are in none. Both keep the order in which they were given.

    Args:
        triples: `(subject, predicate, object)` strings. Repeats count once.
        entities: Further entities, which need be in no triple.
        labels: Display text per entity key, so that two entities may share a name.
    """

    def __init__(
        self,
        triples: Iterable[Sequence[str]] = (),
        entities: Iterable[str] = (),
        labels: Mapping[str, str] | None = None,
    ) -> None:
        if isinstance(entities, str):
            raise ValueError(f"entities must be a list of names, not the string {entities!r}")
        self.triples = tuple(dict.fromkeys(map(_as_triple, triples)))
        linked = [key for triple in self.triples for key in (triple.subject, triple.object)]
        self.entities = tuple(dict.fromkeys([*linked, *entities]))
        self.relations = tuple(dict.fromkeys(triple.predicate for triple in self.triples))
        labels = labels or {}
        self.labels = {key: labels[key] for key in self.entities if labels.get(key, key) != key}
        for name in (*self.entities, *self.labels.values()):
            if not isinstance(name, str):
                raise ValueError(f"entities and labels must be strings, not {name!r}")

    @property
    def lone_entities(self) -> tuple[str, ...]:
        """The keys of the entities that are in no triple."""
        linked = {key for triple in self.triples for key in (triple.subject, triple.object)}
        return tuple(key for key in self.entities if key not in linked)

    def label(self, key: str) -> str:
        return self.labels.get(key, key)

    def to_data(self) -> "Data":
        """One node per entity and one edge per triple.

        `label` and `key` name the nodes; `edge_type` indexes `relation_label`.
        """
        import torch
        from torch_geometric.data import Data

        nodes = {key: position for position, key in enumerate(self.entities)}
        relations = {name: position for position, name in enumerate(self.relations)}
        subjects = [nodes[triple.subject] for triple in self.triples]
        objects = [nodes[triple.object] for triple in self.triples]
        return Data(
            num_nodes=len(nodes),
            edge_index=torch.tensor([subjects, objects], dtype=torch.long),
            edge_type=torch.tensor([relations[t.predicate] for t in self.triples], dtype=torch.long),
            key=list(self.entities),
            label=[self.label(key) for key in self.entities],
            relation_label=list(self.relations),
        )

    @classmethod
    def from_data(cls, data: "Data") -> Self:
        """The inverse of `to_data`. Nodes and relations that have no name are named by their number."""
        from torch_geometric.data import Batch

        if isinstance(data, Batch) or "relation_ids" in data:
            raise ValueError(
                "from_data takes one graph as to_data gives it, not a batch or a transformed graph"
            )
        numbers = [str(node) for node in range(data.num_nodes)]
        labels = data.label if "label" in data else numbers
        keys = data.key if "key" in data else labels if len(set(labels)) == len(labels) else numbers
        if data.num_edges and "edge_type" not in data:
            raise ValueError("the graph has edges but no edge_type to give their relations")
        relations = data.edge_type.tolist() if data.num_edges else []
        predicates = [data.relation_label[r] if "relation_label" in data else str(r) for r in relations]
        pairs = data.edge_index.t().tolist() if data.num_edges else []
        triples = [(keys[s], p, keys[o]) for (s, o), p in zip(pairs, predicates, strict=True)]
        return cls(triples, keys, dict(zip(keys, labels, strict=True)))

    def to_networkx(self) -> "nx.MultiDiGraph":
        """Nodes are entity keys with a `label`; edges have a `relation`."""
        import networkx as nx

        graph = nx.MultiDiGraph()
        graph.add_nodes_from((key, {"label": self.label(key)}) for key in self.entities)
        graph.add_edges_from((s, o, {"relation": p}) for s, p, o in self.triples)
        return graph

    @classmethod
    def from_networkx(cls, graph: "nx.DiGraph", relation: str | None = None, label: str = "label") -> Self:
        """Reads a directed graph.

        Args:
            relation: The edges' attribute. By default the first of `RELATION_ATTRIBUTES` that an edge has,
                or else its key in a multigraph, if that is a string.
            label: The nodes' attribute for their display text.
        """
        if not graph.is_directed():
            raise ValueError("an undirected graph cannot tell subject from object: pass a directed one")
        if len({str(node) for node in graph}) < len(graph):
            raise ValueError("two nodes have the same key when written as strings")
        triples = []
        attributes = (relation,) if relation else RELATION_ATTRIBUTES
        edges: Any = graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
        for source, target, *key, values in edges:
            names = [*map(values.get, attributes), *(k for k in key if isinstance(k, str) and not relation)]
            if (name := next((name for name in names if name is not None), None)) is None:
                raise ValueError(f"the edge {source!r} -> {target!r} has no {attributes[0]!r} attribute")
            triples.append((str(source), str(name), str(target)))
        labels = {str(node): str(node if name is None else name) for node, name in graph.nodes(data=label)}
        return cls(triples, labels.keys(), labels)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, KnowledgeGraph):
            return NotImplemented
        mine, theirs = ((set(g.triples), set(g.entities), g.labels) for g in (self, other))
        return mine == theirs

    def __repr__(self) -> str:
        return f"KnowledgeGraph({len(self.entities)} entities, {len(self.triples)} triples)"


def _as_triple(parts: Sequence[str]) -> Triple:
    if isinstance(parts, str | Mapping) or len(parts) != 3 or not all(isinstance(p, str) for p in parts):
        raise ValueError(f"a triple is three strings (subject, predicate, object), not {parts!r}")
    return Triple(*parts)
