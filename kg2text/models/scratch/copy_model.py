"""Encoders, a decoder and the copy head: MedWriter, its baselines and the default model."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kg2text.config import Config, updated
from kg2text.data.example import Example
from kg2text.models.base import Definition, TextModel, VocabularyExtension, likelihood_sums
from kg2text.models.copy_head import CopyHead, VocabularyHead
from kg2text.models.fact_tracking import ends_sentence
from kg2text.models.graph_encoder import graph_encoder_settings
from kg2text.models.guidance import MentionInput
from kg2text.models.inputs import CopySource, InputBatch
from kg2text.models.mention_features import MentionState, track_mentions
from kg2text.models.mixture_loss import OutputLayer, vocabulary_loss
from kg2text.models.nested import group_rows, select_rows
from kg2text.models.plugins import Plugins
from kg2text.models.scratch.decoders import build_decoder, decoder_settings
from kg2text.models.scratch.embedding import TokenEmbedding
from kg2text.models.scratch.encoders import InputEncoder
from kg2text.models.scratch.featurizer import CopyFeaturizer
from kg2text.models.scratch.tokenizer import TOKENIZERS, Tokenizer
from kg2text.models.vocabulary import END, PAD, START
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
    source: CopySource  # The input's tokens again, with a row for each hypothesis.
    decoder: Any
    mentions: MentionState


class CopyModel(TextModel):
    """The kind that is trained from scratch, with a tokenizer that is learnt from the training data."""

    kind = "scratch"
    featurizer: CopyFeaturizer
    full_stops: Tensor
    end_id = END

    def __init__(self, config: Config, tokenizer: Tokenizer, plugins: Plugins) -> None:
        super().__init__()
        model, vocab_size = config.model, len(tokenizer.vocabulary)
        self.label_smoothing = model.label_smoothing
        self.featurizer = CopyFeaturizer(config, tokenizer, plugins.transform)
        self.embedding = TokenEmbedding(vocab_size, model.channels)
        self.encoder = InputEncoder(config, plugins)
        self.mention_input = (
            MentionInput(model.channels, model.tracks_facts) if model.track_mentions else None
        )
        self.dropout = nn.Dropout(model.dropout)
        self.decoder = build_decoder(model, self.encoder.num_encoders, plugins)
        head = CopyHead if model.copy_head else VocabularyHead
        self.head = head(self.decoder.out_channels, vocab_size, model)
        if model.tie_embeddings:
            self.head.output = self.embedding.tied_output_layer()
        stops = [token for token, piece in enumerate(tokenizer.vocabulary.tokens) if ends_sentence(piece)]
        self.register_buffer("full_stops", torch.tensor(stops, dtype=torch.long), persistent=False)

    @classmethod
    def own_settings(cls, config: Config, plugins: Plugins) -> set[str]:
        fields = ("channels", "topic_encoder", "decoder", "tie_embeddings", "copy_head", "track_mentions")
        settings = {"tokenizer.kind", "tokenizer.vocab_size", *(f"model.{field}" for field in fields)}
        if config.model.copy_head:
            settings.add("training.unknown_words")
        if config.model.track_mentions and config.model.reads_graph:
            settings.add("model.track_facts")
        return settings | graph_encoder_settings(config, plugins) | decoder_settings(config.model, plugins)

    @classmethod
    def fit_to_data(cls, config: Config, train: Sequence[Example]) -> Config:
        if config.model.encoder == "none" or not config.model.topic_encoder:
            return config
        if not any(example.keywords for example in train):
            return updated(config, {"model.topic_encoder": False})
        if not any(example.names for example in train):
            return updated(config, {"model.encoder": "none"})
        return config

    @classmethod
    def create(
        cls, config: Config, plugins: Plugins, train: Sequence[Example], valid: Sequence[Example]
    ) -> Self:
        tokenizer = TOKENIZERS[config.tokenizer.kind].train(_strings(train), config.tokenizer.vocab_size)
        return cls(config, tokenizer, plugins)

    def definition(self) -> Definition:
        return {"tokenizer": self.featurizer.tokenizer.to_dict()}

    @classmethod
    def rebuild(cls, config: Config, plugins: Plugins, definition: Definition) -> Self:
        return cls(config, Tokenizer.from_dict(definition["tokenizer"]), plugins)

    @classmethod
    def extend_vocabulary(
        cls, config: Config, definition: Definition, examples: Sequence[Example]
    ) -> VocabularyExtension:
        fields = definition["tokenizer"]
        tokenizer = Tokenizer.from_dict(fields)
        added = tokenizer.unknown_tokens(_strings(examples))
        if tokenizer.kind == "word":  # Characters are few, but there is no end to rare words.
            added = added[: config.tokenizer.vocab_size]
        extended = fields | {"tokens": [*fields["tokens"], *added]}
        return VocabularyExtension({"tokenizer": extended}, len(tokenizer.vocabulary))

    def forward(self, batch: InputBatch) -> dict[str, Tensor]:
        target, output, smoothing = batch.target, self._output_layer(), self.smoothing
        states, copy, _ = self._decode(F.pad(target[:, :-1], (1, 0), value=START), self.start(batch))
        if isinstance(self.head, CopyHead) and copy is not None:
            losses = self.head.loss(states, copy, batch.source, target, output, smoothing)
        else:
            real = target != PAD
            losses = vocabulary_loss(self.head.hidden(states[real]), output, target[real], smoothing)
        return likelihood_sums(*losses, smoothing)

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
        states, output = select_rows(states[:, 0], state.slots), self._output_layer()
        if isinstance(self.head, CopyHead) and copy is not None:
            copy, source_ids = select_rows([copy[:, 0], state.source.ids], state.slots)
            step = self.head.distribution(states, copy, source_ids, state.extension, output)
        else:
            step = Step(output(self.head.hidden(states)).float().log_softmax(dim=1))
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

    def _output_layer(self) -> OutputLayer:
        assert self.head.output is not None
        return OutputLayer(self.head.output, self.head.output_bias)

    def _decode(self, ids: Tensor, state: _State) -> tuple[Tensor, Tensor | None, _State]:
        """Reads `ids` [rows, T]; gives decoder states, log-probabilities of copying, and the state after."""
        source, tokens, projected = state.input
        x, mentions, mention_state = self.embedding(ids), None, state.mentions
        if self.mention_input is not None:
            mentions, mention_state = track_mentions(ids, state.source, mention_state, self.full_stops)
            mentions = group_rows(mentions, len(tokens))  # To the input, more rows look like more steps.
            x = x + self.mention_input(mentions, tokens, source).view_as(x)
        states, decoder_state = self.decoder(self.dropout(x), mentions, projected, state.decoder)
        states, copy = self.dropout(states), None
        if isinstance(self.head, CopyHead):
            copy = self.head.copy_log_probs(group_rows(states, len(tokens)), tokens, source, mentions).view(
                *ids.shape, -1
            )
        return states, copy, state._replace(decoder=decoder_state, mentions=mention_state)


def _strings(examples: Sequence[Example]) -> Iterator[str]:
    for example in examples:
        yield from (*example.text, *example.input_labels)


def _regroup(rows: Tensor, width: int) -> tuple[Tensor, Tensor, Tensor]:
    """Lays out the chosen rows of a state that has `width` for each example.

    Returns:
        The examples that remain, the new row of each chosen one, and the old row of each new one.
    """
    examples, group, counts = (rows // width).unique(return_inverse=True, return_counts=True)
    rank = group.argsort(stable=True).argsort() - (counts.cumsum(0) - counts)[group]
    widest = int(counts.max())
    slots = group * widest + rank
    return examples, slots, (examples * width).repeat_interleave(widest).index_copy_(0, slots, rows)
