"""Encoders, a decoder and the copy head: MedWriter, its baselines and the default model."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kg2text.config import Config
from kg2text.data.example import Example
from kg2text.data.tokenizer import Tokenizer
from kg2text.data.vocabulary import END, START
from kg2text.models.base import LossTerm, TextModel
from kg2text.models.copy_head import CopyHead
from kg2text.models.embedding import TokenEmbedding
from kg2text.models.encoders import InputEncoder, LabelledGraphEncoder
from kg2text.models.featurizer import Featurizer
from kg2text.models.gru_decoder import GruDecoder
from kg2text.models.inputs import EncodedExample, InputBatch, Source
from kg2text.models.mentions import MentionInput, MentionState, track_mentions
from kg2text.models.transformer_decoder import TransformerDecoder
from kg2text.plugins import Plugins
from kg2text.search import Step


class _Input(NamedTuple):
    """The part of a state that hypotheses of one example have in common."""

    source: Source
    tokens: Tensor
    projected: Any


class _State(NamedTuple):
    examples: Tensor  # [B], the example of each row
    extension: int
    input: _Input
    decoder: Any
    mentions: MentionState


class CopyModel(TextModel):
    end_id = END

    def __init__(self, config: Config, tokenizer: Tokenizer, plugins: Plugins) -> None:
        super().__init__()
        model, vocab_size = config.model, len(tokenizer.vocabulary)
        self.label_smoothing = model.label_smoothing
        self.featurizer = Featurizer(config, tokenizer, plugins.transform)
        self.embedding = TokenEmbedding(vocab_size, model.channels)
        self.encoder = InputEncoder(config, plugins.layer)
        self.mention_input = MentionInput(model.channels) if model.track_mentions else None
        self.dropout = nn.Dropout(model.dropout)
        self.decoder = (
            GruDecoder(model.channels, self.encoder.num_readings)
            if model.decoder == "gru"
            else TransformerDecoder(model)
        )
        self.head = CopyHead(self.decoder.out_channels, vocab_size, model)

    def used_edge_inputs(self) -> list[str] | None:
        """The edge inputs that change the layer's output, or None without a graph encoder."""
        reader = self.encoder.graph
        return reader.graph.used_edge_inputs() if isinstance(reader, LabelledGraphEncoder) else None

    def encode(self, example: Example, forget: Random | None = None) -> EncodedExample:
        return self.featurizer(example, forget)

    def collate(self, encoded: Sequence[EncodedExample]) -> InputBatch:
        return self.featurizer.collate(encoded, self.embedding.tokens.weight.device)

    def forward(self, batch: InputBatch) -> dict[str, LossTerm]:
        states, copy, _ = self._decode(F.pad(batch.target[:, :-1], (1, 0), value=START), self.start(batch))
        nll, smoothing = self.head.losses(
            states, copy, batch.source, batch.target, self.embedding.tokens.weight
        )
        share = self.label_smoothing if self.training else 0.0
        terms = {"nll": LossTerm(nll.sum(), len(nll), 1 - share)}
        return terms | {"smoothing": LossTerm(smoothing.sum(), len(nll), share)} if share else terms

    def start(self, batch: InputBatch) -> _State:
        memory = self.encoder(batch, self.embedding)
        projected, decoder = self.decoder.start(memory, batch.source)
        examples = torch.arange(len(memory.tokens), device=memory.tokens.device)
        shared = _Input(batch.source, memory.tokens, projected)
        return _State(examples, batch.extension, shared, decoder, MentionState.start(batch.source))

    def step(self, state: _State, tokens: Tensor | None) -> tuple[Step, _State]:
        tokens = torch.full_like(state.examples, START) if tokens is None else tokens
        states, copy, state = self._decode(tokens.unsqueeze(1), state)
        embedding = self.embedding.tokens.weight
        return self.head.distribution(
            states[:, 0], copy[:, 0], state.input.source, state.extension, embedding
        ), state

    def reorder(self, state: _State, rows: Tensor) -> _State:
        examples = state.examples[rows]
        # Most steps only swap hypotheses within each beam.
        shared = state.input if examples.equal(state.examples) else _select(state.input, rows)
        return _State(
            examples, state.extension, shared, _select(state.decoder, rows), _select(state.mentions, rows)
        )

    def _decode(self, ids: Tensor, state: _State) -> tuple[Tensor, Tensor, _State]:
        """Reads `ids` [B, T]; gives decoder states, log-probabilities of copying, and the state after."""
        source, tokens, projected = state.input
        x, mentions, mention_state = self.embedding(ids), None, state.mentions
        if self.mention_input is not None:
            mentions, mention_state = track_mentions(ids, source, mention_state)
            x = x + self.mention_input(mentions, tokens)
        states, decoder_state = self.decoder(self.dropout(x), mentions, projected, state.decoder)
        states = self.dropout(states)
        copy = self.head.copy_log_probs(states, tokens, source, mentions)
        return states, copy, state._replace(decoder=decoder_state, mentions=mention_state)


def _select(value: Any, rows: Tensor) -> Any:
    """The given rows of every tensor in nested lists and named tuples."""
    if isinstance(value, Tensor):
        return value.index_select(0, rows)
    parts = [_select(part, rows) for part in value]
    return parts if isinstance(value, list) else type(value)(*parts)
