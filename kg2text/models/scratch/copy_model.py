"""Encoders, a decoder and the copy head: MedWriter, its baselines and the default model."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kg2text.config import Config
from kg2text.data.example import Example
from kg2text.models.base import LossTerm, TextModel, likelihood_sums, likelihood_terms
from kg2text.models.copy_head import CopyHead
from kg2text.models.inputs import CopySource, EncodedExample, InputBatch, select_rows
from kg2text.models.mention_features import MentionInput, Mentions, MentionState, track_mentions
from kg2text.models.scratch.embedding import TokenEmbedding
from kg2text.models.scratch.encoders import InputEncoder, LabelledGraphEncoder
from kg2text.models.scratch.featurizer import Featurizer
from kg2text.models.scratch.gru_decoder import GruDecoder
from kg2text.models.scratch.tokenizer import Tokenizer
from kg2text.models.scratch.transformer_decoder import TransformerDecoder
from kg2text.models.vocabulary import END, START
from kg2text.runs.plugins import Plugins
from kg2text.search import Step


class _Input(NamedTuple):
    """The part of a state that hypotheses of one example have in common."""

    source: CopySource
    tokens: Tensor
    projected: Any


class _State(NamedTuple):
    """Every example has the same number of adjacent rows, so that they can share its input."""

    slots: Tensor  # The row of each hypothesis. The other rows only fill up.
    extension: int
    input: _Input
    source: CopySource  # That of each row.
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
            GruDecoder(model.channels, self.encoder.num_encoders)
            if model.decoder == "gru"
            else TransformerDecoder(model)
        )
        self.head = CopyHead(self.decoder.out_channels, vocab_size, model)

    def used_edge_inputs(self) -> list[str] | None:
        reader = self.encoder.graph
        return reader.graph.used_edge_inputs() if isinstance(reader, LabelledGraphEncoder) else None

    def encode(self, example: Example, token_dropout: Random | None = None) -> EncodedExample:
        return self.featurizer(example, token_dropout)

    def collate(self, encoded: Sequence[EncodedExample]) -> InputBatch:
        return self.featurizer.collate(encoded, self.embedding.tokens.weight.device)

    def forward(self, batch: InputBatch) -> dict[str, Tensor]:
        states, copy, _ = self._decode(F.pad(batch.target[:, :-1], (1, 0), value=START), self.start(batch))
        embedding = self.embedding.tokens.weight
        loss, nll = self.head.loss(states, copy, batch.source, batch.target, embedding, self.smoothing)
        return likelihood_sums(loss, nll, self.smoothing)

    def loss_terms(self, encoded: Sequence[EncodedExample]) -> dict[str, LossTerm]:
        return likelihood_terms(sum(len(example.target) for example in encoded), self.smoothing)

    def start(self, batch: InputBatch) -> _State:
        memory = self.encoder(batch, self.embedding)
        projected, decoder = self.decoder.start(memory, batch.source)
        slots = torch.arange(len(memory.tokens), device=memory.tokens.device)
        shared = _Input(batch.source, memory.tokens, projected)
        return _State(slots, batch.extension, shared, batch.source, decoder, MentionState.start(batch.source))

    def step(self, state: _State, tokens: Tensor | None) -> tuple[Step, _State]:
        ids = state.slots.new_full((len(state.source.ids),), START)
        ids = ids if tokens is None else ids.index_copy_(0, state.slots, tokens)
        states, copy, state = self._decode(ids.unsqueeze(1), state)
        states, copy, ids = select_rows([states[:, 0], copy[:, 0], state.source.ids], state.slots)
        step = self.head.distribution(states, copy, ids, state.extension, self.embedding.tokens.weight)
        step.log_probs[:, : START + 1].fill_(-torch.inf)  # Padding, the unknown token and the start.
        return step, state

    def reorder(self, state: _State, rows: Tensor) -> _State:
        num_examples = len(state.input.tokens)
        examples, slots, filled = _regroup(state.slots[rows], len(state.source.ids) // num_examples)
        # Most steps only swap hypotheses within each beam.
        shared = state.input if len(examples) == num_examples else select_rows(state.input, examples)
        same_layout = shared is state.input and len(filled) == len(state.source.ids)
        source = state.source if same_layout else select_rows(state.source, filled)
        return _State(
            slots, state.extension, shared, source, *select_rows([state.decoder, state.mentions], filled)
        )

    def _decode(self, ids: Tensor, state: _State) -> tuple[Tensor, Tensor, _State]:
        """Reads `ids` [rows, T]; gives decoder states, log-probabilities of copying, and the state after."""
        source, tokens, projected = state.input

        def by_example(x: Tensor) -> Tensor:
            return x.reshape(len(tokens), -1, x.size(2))  # To the input, more rows look like more steps.

        x, mentions, mention_state = self.embedding(ids), None, state.mentions
        if self.mention_input is not None:
            mentions, mention_state = track_mentions(ids, state.source, mention_state)
            mentions = Mentions(*map(by_example, mentions))
            x = x + self.mention_input(mentions, tokens).view_as(x)
        states, decoder_state = self.decoder(self.dropout(x), mentions, projected, state.decoder)
        states = self.dropout(states)
        copy = self.head.copy_log_probs(by_example(states), tokens, source, mentions).view(*ids.shape, -1)
        return states, copy, state._replace(decoder=decoder_state, mentions=mention_state)


def _regroup(rows: Tensor, width: int) -> tuple[Tensor, Tensor, Tensor]:
    """Lays out the chosen rows of a state that has `width` for each example.

    Returns:
        The examples that remain, the new row of each chosen one, and the old row of each new one.
    """
    examples, group, counts = (rows // width).unique(return_inverse=True, return_counts=True)
    rank = group.argsort(stable=True).argsort() - (counts.cumsum(0) - counts)[group]
    slots = group * (widest := int(counts.max())) + rank
    return examples, slots, (examples * width).repeat_interleave(widest).index_copy_(0, slots, rows)
