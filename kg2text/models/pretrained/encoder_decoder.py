"""T5 or BART on the flattened input, with graph adapters in its encoder and the copy head if asked for."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kg2text.config import Config, ModelConfig
from kg2text.errors import UserError
from kg2text.models.base import likelihood_sums
from kg2text.models.copy_head import CopyHead
from kg2text.models.graph_builder import GraphBuilder
from kg2text.models.graph_encoder import graph_encoder_settings
from kg2text.models.guidance import MentionInput
from kg2text.models.inputs import CopySource
from kg2text.models.mention_features import MentionState, track_mentions
from kg2text.models.mixture_loss import OutputLayer, vocabulary_loss
from kg2text.models.nested import select_rows
from kg2text.models.plugins import Plugins
from kg2text.models.pretrained.adapters import STEP, GraphAdapters
from kg2text.models.pretrained.backbone import Backbone
from kg2text.models.pretrained.base import PretrainedModel
from kg2text.models.pretrained.seq2seq_featurizer import Seq2SeqBatch, Seq2SeqFeaturizer
from kg2text.models.vocabulary import PAD
from kg2text.search import Step

# The gate starts at copying about one token in eight, so that the backbone's own skill is kept.
GATE_BIAS = -2.0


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


class EncoderDecoderModel(PretrainedModel):
    """The kind behind the recipes `t5-linear` and `t5-graph`."""

    kind = "encoder-decoder"
    featurizer: Seq2SeqFeaturizer
    full_stops: Tensor

    def __init__(self, config: Config, plugins: Plugins, backbone: Backbone, network: Any) -> None:
        super().__init__(config, plugins, backbone, network)
        model, width = config.model, network.config.d_model
        self.opening, self.output_scale = backbone.framing.opening, backbone.framing.output_scale
        build_graph = GraphBuilder(config.graph, plugins.transform) if model.reads_graph else None
        self.featurizer = Seq2SeqFeaturizer(
            backbone, build_graph, model.tracks_facts and config.backbone.copy_head
        )

        self.adapters = self.head = self.mention_input = None
        if model.reads_graph:
            self.adapters = GraphAdapters(width, len(self._blocks()), model, plugins)
        if config.backbone.copy_head:
            self.head = _copy_head(network, model)
            if model.track_mentions:
                self.mention_input = MentionInput(width, model.tracks_facts)
                for weight in self.mention_input.parameters():
                    nn.init.zeros_(weight)
        stops = backbone.tokenizer.full_stops() if self.featurizer.tracks_facts else []
        self.register_buffer("full_stops", torch.tensor(stops, dtype=torch.long), persistent=False)

    @property
    def output_size(self) -> int:
        return self.network.config.vocab_size

    @classmethod
    def own_settings(cls, config: Config, plugins: Plugins) -> set[str]:
        backbone, has_adapters = config.backbone, config.model.reads_graph
        if backbone.choices > 1:
            raise UserError(f"{backbone.name} has no choice head: use the recipe t5-graph or t5-linear")
        if backbone.frozen == "all" and not (has_adapters or backbone.copy_head):
            raise UserError(
                "with backbone.frozen=all, only graph adapters or a copy head could learn to write"
            )
        settings = {"backbone.name", "backbone.frozen", "backbone.copy_head"}
        if backbone.copy_head:
            settings.add("model.track_mentions")
            if has_adapters and config.model.track_mentions:
                settings.add("model.track_facts")
        if has_adapters:  # Their nodes are always whole labels.
            settings |= {"model.encoder_layers"} | graph_encoder_settings(config, plugins) - {"graph.nodes"}
        return settings

    def forward(self, batch: Seq2SeqBatch) -> dict[str, Tensor]:
        target, output, smoothing = batch.target, self._output_layer(), self.smoothing
        ids = torch.cat([self._openings(len(target)), target[:, :-1]], dim=1)
        states, copy, _ = self._decode(ids, self.start(batch), use_cache=False)
        steps = slice(len(self.opening) - 1, None)
        if self.head is not None and copy is not None:
            losses = self.head.loss(states[:, steps], copy[:, steps], batch.source, target, output, smoothing)
        else:
            real = target != PAD
            losses = vocabulary_loss(states[:, steps][real], output, target[real], smoothing)
        return likelihood_sums(*losses, smoothing)

    def start(self, batch: Seq2SeqBatch) -> _State:
        adapted: AbstractContextManager[None] = nullcontext()
        if self.adapters is not None and batch.graph is not None:
            adapted = self.adapters.attached(self._blocks(), batch.graph)
        with adapted:
            states = self.network.get_encoder()(input_ids=batch.ids, attention_mask=batch.mask)[0]
        rows = torch.arange(len(states), device=states.device)
        copyable = batch.source.owner if self.head is not None else batch.source.owner[:, :0]
        keys = states[rows.unsqueeze(1), copyable]
        shared = _Input(rows, states, batch.mask, batch.source, F.layer_norm(keys, keys.shape[2:]))
        return _State(shared, MentionState.start(batch.source), None)

    def step(self, state: _State, tokens: Tensor | None) -> tuple[Step, _State]:
        ids = self._openings(len(state.input.states)) if tokens is None else tokens.unsqueeze(1)
        states, copy, state = self._decode(ids, state, use_cache=True)
        output = self._output_layer()
        if self.head is not None and copy is not None:
            step = self.head.distribution(states[:, -1], copy[:, -1], state.input.source.ids, 0, output)
        else:
            step = Step(output(states[:, -1]).float().log_softmax(dim=1))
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
            mentions, mention_state = track_mentions(ids, shared.source, mention_state, self.full_stops, None)
            size = x.detach().square().mean(dim=2, keepdim=True).sqrt()
            x = x + STEP * size * self.mention_input(mentions, shared.keys, shared.source)
        output = decoder(
            inputs_embeds=x,
            encoder_hidden_states=shared.states,
            encoder_attention_mask=shared.mask,
            past_key_values=cache,
            use_cache=use_cache,
        )
        states, copy = output[0] * self.output_scale, None
        if self.head is not None:
            copy = self.head.copy_log_probs(states, shared.keys, shared.source, mentions)
        return states, copy, _State(shared, mention_state, output.past_key_values)

    def _openings(self, rows: int) -> Tensor:
        return self.unwritable.new_tensor([self.opening] * rows)

    def _blocks(self) -> nn.ModuleList:
        encoder = self.network.get_encoder()
        return encoder.layers if self.backbone.family == "bart" else encoder.block

    def _output_layer(self) -> OutputLayer:
        layer = self.network.get_output_embeddings()
        if self.head is not None:
            return OutputLayer(layer, self.head.output_bias)
        return OutputLayer(
            layer, self.network.final_logits_bias[0] if self.backbone.family == "bart" else None
        )


def _copy_head(network: Any, config: ModelConfig) -> CopyHead:
    width = network.config.d_model
    own = config.model_copy(update={"channels": width, "tie_embeddings": True})
    head = CopyHead(width, network.config.vocab_size, own, normalize=True)
    nn.init.zeros_(head.gate.weight)
    nn.init.constant_(head.gate.bias, GATE_BIAS)
    if hasattr(network, "final_logits_bias"):
        head.output_bias.data.copy_(network.final_logits_bias[0])
    return head
