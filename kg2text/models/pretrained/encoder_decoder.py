"""T5 or BART on the flattened input, with graph adapters in its encoder and the copy head if asked for."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.data import Data

from graphs import KnowledgeGraph
from kg2text.config import Config, ModelConfig
from kg2text.data.example import Example
from kg2text.models.base import LossTerm, TextModel, likelihood_sums, likelihood_terms
from kg2text.models.copy_head import CopyHead
from kg2text.models.graph_builder import GraphBuilder
from kg2text.models.inputs import CopySource, select_rows
from kg2text.models.mention_features import MentionInput, MentionState, track_mentions
from kg2text.models.pretrained.adapters import STEP, AlignedGraph, GraphAdapters, align
from kg2text.models.pretrained.backbone import Backbone, freeze
from kg2text.models.pretrained.output import padded, unwritable, vocabulary_loss
from kg2text.models.pretrained.prompt import Prompted, build_prompt, require_fit
from kg2text.models.pretrained.tokenizer import Placeholders
from kg2text.models.vocabulary import PAD
from kg2text.runs.plugins import Plugins
from kg2text.search import Step

# The gate starts at copying about one token in eight, so that the backbone's own skill is kept.
GATE_BIAS = -2.0


@dataclass(frozen=True)
class Item(Prompted):
    """`source` [S, 5] holds the fields of `CopySource`, with a token's place in the prompt as its owner."""

    source: Tensor
    graph: Data | None

    @property
    def size(self) -> int:
        return len(self.prompt) + len(self.target)


class _Batch(NamedTuple):
    ids: Tensor
    mask: Tensor
    source: CopySource
    graph: AlignedGraph | None
    target: Tensor


class _Input(NamedTuple):
    """What does not change from step to step; a row for each hypothesis."""

    examples: Tensor
    states: Tensor
    mask: Tensor
    source: CopySource
    keys: Tensor


class _State(NamedTuple):
    input: _Input
    mentions: MentionState
    cache: Any


class EncoderDecoderModel(TextModel):
    def __init__(self, config: Config, backbone: Backbone, plugins: Plugins) -> None:
        super().__init__()
        self.backbone, self.end_id = backbone, backbone.framing.end
        self.label_smoothing = config.model.label_smoothing
        self.network = backbone.network()
        freeze(self.network, config.backbone.frozen)
        settings, model = self.network.config, config.model
        self.opening, self.output_scale = backbone.framing.opening, backbone.framing.output_scale
        self.unwritable: Tensor
        self.register_buffer("unwritable", unwritable(backbone, settings.vocab_size), persistent=False)

        self.build_graph = GraphBuilder(config.graph, plugins.transform)
        self.adapters = self.head = self.mention_input = None
        if model.encoder == "graph":
            self.adapters = GraphAdapters(settings.d_model, len(self._blocks()), model, plugins.layer)
        if config.backbone.copy_head:
            self.head = _copy_head(self.network, model)
            if model.track_mentions:
                self.mention_input = MentionInput(settings.d_model)
                nn.init.zeros_(self.mention_input.linear.weight)

    def used_edge_inputs(self) -> list[str] | None:
        return None if self.adapters is None else self.adapters.used_edge_inputs()

    def encode(self, example: Example, token_dropout: Random | None = None) -> Item:
        tokenizer, limit = self.backbone.tokenizer, self.backbone.limit
        placeholders = Placeholders(tokenizer, example.input_labels)
        prompt, spans = build_prompt(
            example, tokenizer, placeholders, self.backbone.framing.before, [self.end_id]
        )
        require_fit(example, "input", len(prompt), limit)
        max_new_tokens = limit - len(self.opening)
        target = [*tokenizer.encode(placeholders.hide(example.text[0])), self.end_id] if example.text else []
        require_fit(example, "text", len(target), max_new_tokens + 1)

        # An entity is copied from where it first stands.
        first = {(s.kind, s.key): s for s in reversed(spans)}
        source = [
            (prompt[place], place - s.start, s.stop - s.start, s.kind, place)
            for s in sorted(first.values(), key=lambda s: s.start)
            for place in range(s.start, s.stop)
        ]
        data = None
        if self.adapters is not None:
            graph = KnowledgeGraph(example.triples, example.entities, example.labels)
            data = align(self.build_graph(graph), graph, spans)
        return Item(
            tokenizer, placeholders, prompt, spans, target, max_new_tokens, torch.tensor(source), data
        )

    def collate(self, encoded: Sequence[Item]) -> _Batch:
        device = self.unwritable.device
        ids = padded([item.prompt for item in encoded], device, value=-1)
        source = nn.utils.rnn.pad_sequence([item.source for item in encoded], batch_first=True).to(device)
        graphs = [item.graph for item in encoded if item.graph is not None]
        return _Batch(
            ids.clamp(min=0),
            ids >= 0,
            CopySource(*source.permute(2, 0, 1).contiguous()),
            AlignedGraph.of(graphs, ids.size(1), device) if graphs else None,
            # In T5 and BART alike, no text holds the id that the copy head takes for padding.
            padded([item.target for item in encoded], device, PAD),
        )

    def forward(self, batch: _Batch) -> dict[str, Tensor]:
        target, smoothing = batch.target, self.smoothing
        ids = torch.cat([self._openings(len(target)), target[:, :-1]], dim=1)
        states, copy, _ = self._decode(ids, self.start(batch), use_cache=False)
        steps, weight = slice(len(self.opening) - 1, None), self.network.get_output_embeddings().weight
        if self.head is not None and copy is not None:
            losses = self.head.loss(states[:, steps], copy[:, steps], batch.source, target, weight, smoothing)
        else:
            real = target != PAD
            losses = vocabulary_loss(states[:, steps][real], weight, self._bias(), target[real], smoothing)
        return likelihood_sums(*losses, smoothing)

    def loss_terms(self, encoded: Sequence[Item]) -> dict[str, LossTerm]:
        return likelihood_terms(sum(len(item.target) for item in encoded), self.smoothing)

    def start(self, batch: _Batch) -> _State:
        adapted = nullcontext()
        if self.adapters is not None and batch.graph is not None:
            adapted = self.adapters.attached(self._blocks(), batch.graph)  # type: ignore[assignment]
        with adapted:
            states = self.network.get_encoder()(input_ids=batch.ids, attention_mask=batch.mask)[0]
        rows = torch.arange(len(states), device=states.device)
        keys = states[rows.unsqueeze(1), batch.source.owner[:, : None if self.head is not None else 0]]
        shared = _Input(rows, states, batch.mask, batch.source, F.layer_norm(keys, keys.shape[2:]))
        return _State(shared, MentionState.start(batch.source), None)

    def step(self, state: _State, tokens: Tensor | None) -> tuple[Step, _State]:
        ids = self._openings(len(state.input.states)) if tokens is None else tokens.unsqueeze(1)
        states, copy, state = self._decode(ids, state, use_cache=True)
        weight = self.network.get_output_embeddings().weight
        if self.head is not None and copy is not None:
            step = self.head.distribution(states[:, -1], copy[:, -1], state.input.source.ids, 0, weight)
        else:
            step = Step(F.linear(states[:, -1], weight, self._bias()).float().log_softmax(dim=1))
        step.log_probs.index_fill_(1, self.unwritable, -torch.inf)
        return step, state

    def reorder(self, state: _State, rows: Tensor) -> _State:
        shared, mentions, cache = state
        cache.self_attention_cache.reorder_cache(rows)
        if not torch.equal(shared.examples[rows], shared.examples):
            shared = select_rows(shared, rows)
            cache.cross_attention_cache.reorder_cache(rows)
        return _State(shared, select_rows(mentions, rows), cache)

    def _decode(self, ids: Tensor, state: _State, use_cache: bool) -> tuple[Tensor, Tensor | None, _State]:
        """Reads `ids` [rows, T]; gives decoder states, log-probabilities of copying, and the state after."""
        shared, mention_state, cache = state
        decoder, mentions = self.network.get_decoder(), None
        x = decoder.embed_tokens(ids)
        if self.mention_input is not None:
            mentions, mention_state = track_mentions(ids, shared.source, mention_state, case_id=None)
            size = x.detach().square().mean(dim=2, keepdim=True).sqrt()
            x = x + STEP * size * self.mention_input(mentions, shared.keys)
        output = decoder(
            inputs_embeds=x,
            encoder_hidden_states=shared.states,
            encoder_attention_mask=shared.mask,
            cache=cache,
            use_cache=use_cache,
        )
        states, copy = output[0] * self.output_scale, None
        if self.head is not None:
            copy = self.head.copy_log_probs(states, shared.keys, shared.source, mentions)
        return states, copy, _State(shared, mention_state, output.cache)

    def _openings(self, rows: int) -> Tensor:
        return self.unwritable.new_tensor([self.opening] * rows)

    def _blocks(self) -> nn.ModuleList:
        encoder = self.network.get_encoder()
        return encoder.layers if self.backbone.family == "bart" else encoder.block

    def _bias(self) -> Tensor | None:
        return self.network.final_logits_bias[0] if self.backbone.family == "bart" else None


def _copy_head(network: Any, config: ModelConfig) -> CopyHead:
    width = network.config.d_model
    own = config.model_copy(update={"channels": width, "tie_embeddings": True})
    head = CopyHead(width, network.config.vocab_size, own, normalize=True)
    nn.init.zeros_(head.gate.weight)
    nn.init.constant_(head.gate.bias, GATE_BIAS)
    if hasattr(network, "final_logits_bias"):
        head.output_bias.data.copy_(network.final_logits_bias[0])
    return head
