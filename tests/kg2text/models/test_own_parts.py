import pytest
import torch
from torch import nn
from torch_geometric.nn import GraphConv

import kg2text
from kg2text import UserError


class Convs(nn.Module):
    def __init__(self, channels, num_layers, aggr="add"):
        super().__init__()
        self.convs = nn.ModuleList(GraphConv(channels, channels, aggr) for _ in range(num_layers))
        self.role = nn.Embedding(4, channels)

    def forward(self, x, edge_index, node_type):
        x = x + self.role(node_type)
        for conv in self.convs:
            x = x + conv(x, edge_index).tanh()
        return x


class Stock(nn.Module):
    """Keeps no state, so search gives it the whole text at every step."""

    def __init__(self, channels, causal=True):
        super().__init__()
        self.block, self.causal = nn.TransformerDecoderLayer(channels, 2, 32, 0.0, batch_first=True), causal

    def forward(self, x, memory, mask):
        future = nn.Transformer.generate_square_subsequent_mask(x.size(1), x.device) if self.causal else None
        return self.block(x, memory, future, memory_key_padding_mask=~mask)


class LayersFirst(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.gru = nn.GRU(channels, channels, batch_first=True)

    def forward(self, x, state):
        return self.gru(x, state)


SETTINGS = {"tokenizer.vocab_size": 100, "model.channels": 32, "training.batch_size": 16}


def test_an_own_encoder_and_decoder_learn_and_are_passed_again_to_load(tmp_path, task):
    settings = SETTINGS | {"model.encoder_options.aggr": "mean", "model.encoder_layers": 1}
    settings |= {"training.learning_rate": 0.01, "training.validations": 1}
    parts = {"encoder": Convs, "decoder": Stock}
    trained = kg2text.train(task(600, seed=0), tmp_path, settings=settings, steps=300, **parts)
    assert [conv.aggr for conv in trained.model.encoder.graph.graph.module.convs] == ["mean"]
    unseen = task(20, seed=1)
    predictions = kg2text.load(tmp_path, **parts).generate(unseen)
    assert sum(p.text == example["text"] for p, example in zip(predictions, unseen, strict=True)) >= 12
    with pytest.raises(UserError, match="pass it with --decoder"):
        kg2text.load(tmp_path, encoder=Convs)


def test_an_own_encoder_is_the_adapters_of_a_backbone(backbones, task):
    settings = {"backbone.name": backbones["t5"], "model.encoder_layers": 2}
    model = kg2text.create(task(4, seed=0), recipe="t5-graph", settings=settings, encoder=Convs).model
    assert [len(adapter.graph.module.convs) for adapter in model.adapters] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"decoder": Stock, "settings": {"model.decoder_options.causal": False}}, "must not look at later"),
        (
            {
                "decoder": Stock,
                "settings": {
                    "model.decoder_options.causal": False,
                    "tokenizer.kind": "word",
                    "tokenizer.vocab_size": 1,
                },
            },
            "must not look at later",
        ),
        ({"layer": "gcn", "settings": {"model.edge_dim": 4}}, "edge_dim would have no effect"),
        ({"decoder": LayersFirst}, "trial batch failed with the decoder"),
        ({"decoder": lambda channels: nn.Linear(channels, 3)}, "must return states of shape"),
        ({"encoder": lambda channels: nn.Linear(channels, 3)}, "in the shape of x"),
        ({"encoder": lambda channels: 3}, "not a torch module"),
        ({"encoder": Convs, "layer": "gcn"}, "model.layer would have no effect"),
        ({"decoder": Stock, "settings": {"model.decoder_layers": 3}}, "decoder_layers would have no effect"),
        ({"decoder": Stock, "settings": {"model.decoder_options.typo": 1}}, "cannot build the decoder"),
    ],
)
def test_a_part_that_does_not_fit_is_refused(task, arguments, message):
    with pytest.raises(UserError, match=message):
        kg2text.create(task(4, seed=0), **arguments)


def test_without_copying_a_new_character_cannot_be_written(task):
    for copy_head in (True, False):
        model = kg2text.create(task(4, seed=0), settings={"model.copy_head": copy_head}).model
        item = model.encode(kg2text.Example(entities=["阿"]))
        with torch.no_grad():
            step, _ = model.step(model.start(model.collate([item])), None)
        writable = step.log_probs[0].isfinite().nonzero().view(-1).tolist()
        assert ("阿" in map(item.piece, writable)) == copy_head


def test_an_encoder_is_refused_where_the_data_has_nothing_for_it():
    with pytest.raises(UserError, match="has only keywords"):
        kg2text.create([{"keywords": ["a"], "text": "a"}], encoder=Convs)
