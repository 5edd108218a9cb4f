"""A run's attention over the graph that it reads, between whole labels."""

from collections import Counter, defaultdict

import torch
from torch import Tensor
from torch_geometric.data import Data

from graphs.nn import GraphEncoder, LayerError
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.generation.generator import Generator
from kg2text.models.scratch.copy_model import CopyModel
from kg2text.models.scratch.encoders import LabelledGraphEncoder
from kg2text.visual.drawing.diagram import Diagram, Edge, graph_diagram, labelled_edges


def attention_diagram(generator: Generator, example: Example, block: int | None = None) -> Diagram:
    settings = generator.config.model
    block = settings.encoder_layers if block is None else block
    data, weights = label_attention(generator, example, block)
    title = f"The run's graph: {settings.layer}, block {block} of {settings.encoder_layers}"
    diagram = graph_diagram(data, title, weights)
    diagram.captions += [
        "An arrow's width and number are the attention that its target pays to its source (mean over heads).",
        "Self-loops are not drawn: “self” is a node's attention to itself. With it, its weights sum to 1.",
    ]
    if settings.global_attention:
        diagram.captions.append(
            "The run also attends among all nodes, whatever the edges; that is not shown."
        )
    return diagram


def label_attention(generator: Generator, example: Example, block: int) -> tuple[Data, dict[Edge, float]]:
    """The run's graph with a node per label, and each edge's mean weight over heads in `block` (from 1).

    Token nodes are merged: summed over the source's tokens and averaged over the target's.
    """
    model = generator.model
    if not isinstance(model, CopyModel):
        raise UserError("attention is drawn for the models that are trained from scratch, not for a backbone")
    if not isinstance(model.encoder.graph, LabelledGraphEncoder):
        raise UserError("the run has no graph encoder, so it has no attention over edges to draw")
    encoder = model.encoder.graph.graph
    if not isinstance(encoder, GraphEncoder):
        raise UserError("attention is drawn for the built-in encoder, and this run has its own")
    if not 1 <= block <= len(encoder.blocks):
        raise UserError(f"the block must be from 1 to {len(encoder.blocks)} for this run, not {block}")
    _, data = model.featurizer.route(example)
    if data is None or not data.num_nodes:
        raise UserError("the run's graph of this example has no nodes")
    with torch.no_grad():
        x, read = _encoder_inputs(model, encoder, example)
        try:
            attention = encoder.edge_attention(x, read, block - 1)
        except LayerError as error:
            raise UserError(str(error)) from error

    owners = list(range(read.num_nodes))
    if "first_token_index" in read:
        owners = read.first_token_index.unique(return_inverse=True)[1].tolist()
    sizes = Counter(owners)
    edges = labelled_edges(read, data.get("relation_label"))
    weights: dict[Edge, float] = defaultdict(float)
    for (source, target), edge_id, weight in zip(
        attention.edge_index.t().tolist(),
        attention.edge_ids.tolist(),
        attention.weights.mean(dim=1).tolist(),
        strict=True,
    ):
        edge = Edge(owners[source], owners[target], edges[edge_id].label if edge_id >= 0 else "")
        weights[edge] += weight / sizes[edge.target]
    return data, dict(weights)


def _encoder_inputs(model: CopyModel, encoder: GraphEncoder, example: Example) -> tuple[Tensor, Data]:
    """Catches what the model hands its graph encoder, so that the picture cannot drift from the model."""
    calls = []
    with encoder.register_forward_pre_hook(lambda _, arguments: calls.append(arguments)):
        model.start(model.collate([model.encode(example)]))
    return calls[0]
