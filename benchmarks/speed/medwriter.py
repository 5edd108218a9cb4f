"""The paper's model at its full size, on batches of 32 AGENDA abstracts."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn
from torch_geometric.data import Batch
from torch_geometric.nn import TransformerConv
from torch_geometric.utils import to_dense_adj, to_dense_batch

import kg2text
from benchmarks.speed.measure import Row, alternate, matmul, matmul_limit
from graphs.nn import GraphEncoder
from graphs.ops import attention_backend
from kg2text.config import Config, ModelConfig
from kg2text.data.example import Example
from kg2text.models.inputs import CopySource, EncodedExample, Kind
from kg2text.models.plugins import Plugins
from kg2text.models.scratch.copy_model import CopyModel
from kg2text.models.scratch.tokenizer import WordTokenizer
from kg2text.models.vocabulary import SPECIAL_TOKENS
from kg2text.recipes import load_recipe
from kg2text.runs.processes import Processes
from kg2text.training.batches import TrainingBatches
from kg2text.training.step import Stepper

WORDS = 50_000


def paper_model(examples: list[Example], device: torch.device) -> tuple[CopyModel, Config]:
    """The recipe `medwriter`, with its vocabulary filled up to the paper's size."""
    config = load_recipe("medwriter")
    words = kg2text.create(examples, recipe="medwriter").model.definition()["tokenizer"]["tokens"]
    filler = [f"<{number}>" for number in range(WORDS - len(SPECIAL_TOKENS) - len(words))]
    torch.manual_seed(0)
    return CopyModel(config, WordTokenizer(words + filler), Plugins(config.model.layer)).to(device), config


def full_batches(examples: list[Example], model: CopyModel, config: Config, count: int) -> list[list[Any]]:
    """The first `count` batches of full size that training would take."""
    batches = TrainingBatches(examples, model, config.training).epoch(0)
    return list(islice((batch for batch in batches if len(batch) == config.training.batch_size), count))


def step_rows(examples: list[Example], device: torch.device, rounds: int = 5) -> Iterator[Row]:
    model, config = paper_model(examples, device)
    batches = full_batches(examples, model, config, rounds)
    stepper = Stepper(model, config.training, Processes())
    rate = config.training.learning_rate
    contenders = {"ours": lambda number: stepper.train(batches[number], rate), "matmul": matmul(device)}
    seconds = alternate(contenders, rounds, device)
    flops = [sum(_step_flops(example, config.model) for example in batch) for batch in batches]
    limit = matmul_limit(flops, seconds["matmul"])
    yield Row.of("medwriter training step", "matmul limit", seconds["ours"], limit)


def encoder_rows(examples: list[Example], device: torch.device, rounds: int = 21) -> Iterator[Row]:
    model, config = paper_model(examples, device)
    size = config.model
    graphs = [model.collate(batch).graph for batch in full_batches(examples, model, config, rounds)]
    stack = partial(GraphEncoder, size.channels, size.encoder_layers, hidden_channels=size.hidden_channels)
    encoders = {
        "ours": stack(layer="attention"),
        "TransformerConv blocks": stack(
            layer=lambda width: TransformerConv(width, width // size.heads, size.heads)
        ),
        "padded dense attention": _DenseEncoder(size),
    }
    batches = [(torch.randn(g.num_nodes, size.channels, device=device), g) for g in graphs if g is not None]

    def run(encoder: nn.Module, number: int) -> None:
        x, graph = batches[number]
        torch.autograd.grad(encoder(x.requires_grad_(), graph), (x, *encoder.parameters()), x.detach())

    contenders = {name: partial(run, encoder.to(device)) for name, encoder in encoders.items()}
    seconds = alternate({**contenders, "matmul": matmul(device)}, rounds, device)
    work = f"paper-size encoder ({attention_backend(device)})"
    for peer in list(encoders)[1:]:
        yield Row.of(work, peer, seconds["ours"], seconds[peer])
    flops = [_encoder_flops(graph, size) for _, graph in batches]
    yield Row.of(work, "matmul limit", seconds["ours"], matmul_limit(flops, seconds["matmul"]))


class _DenseEncoder(nn.Module):
    """torch's Transformer over padded graphs, masked by their edges."""

    def __init__(self, size: ModelConfig) -> None:
        super().__init__()
        self.heads = size.heads
        block = nn.TransformerEncoderLayer(
            size.channels, size.heads, size.hidden_channels, dropout=0, batch_first=True, norm_first=True
        )
        norm = nn.LayerNorm(size.channels)
        self.blocks = nn.TransformerEncoder(block, size.encoder_layers, norm, enable_nested_tensor=False)

    def forward(self, x: Tensor, graph: Batch) -> Tensor:
        padded, real = to_dense_batch(x, graph.batch)
        loops = torch.eye(real.size(1), device=x.device)
        joined = to_dense_adj(graph.edge_index.flip(0), graph.batch) + loops
        return self.blocks(padded, (joined == 0).repeat_interleave(self.heads, dim=0))[real]


def _flops(products: Sequence[int]) -> int:
    """Each product costs a multiplication and an addition, once forward and twice backward."""
    return 6 * sum(products)


def _encoder_flops(graph: Any, size: ModelConfig) -> int:
    per_node = 4 * size.channels**2 + 2 * size.channels * size.hidden_channels
    return size.encoder_layers * _flops([graph.num_nodes * per_node, graph.num_edges * 2 * size.channels])


def _step_flops(example: EncodedExample, size: ModelConfig) -> int:
    assert example.graph is not None
    width, tokens = size.channels, len(example.target)
    keywords = int((CopySource(*example.source.t()).kind == Kind.KEYWORD).sum())
    slots = keywords + example.graph.num_nodes
    products = {
        "topic encoder": keywords * 3 * width * (width + width // 2),
        "bridge, keys and values": (1 + slots) * 2 * width**2,
        "recurrence": tokens * 3 * width * 4 * width,
        "attention and copying": tokens * (2 * slots + len(example.source)) * width,
        "head": tokens * 2 * 3 * width**2,
        "output layer": tokens * width * WORDS,
    }
    return _encoder_flops(example.graph, size) + _flops(list(products.values()))
