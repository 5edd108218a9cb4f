"""The model of "Implementation of GPT models for Text Generation in Healthcare Domain" (Karak et al.)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kg2text.config import Config
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.base import LossTerm, likelihood_sums
from kg2text.models.mixture_loss import OutputLayer, vocabulary_loss
from kg2text.models.plugins import Plugins
from kg2text.models.pretrained.backbone import PROMPT_TOKENS, Backbone
from kg2text.models.pretrained.base import PretrainedModel
from kg2text.models.pretrained.placeholders import Placeholders
from kg2text.models.pretrained.prompt import Prompted, build_prompt, padded, require_fit
from kg2text.search import Step


@dataclass(frozen=True)
class ChoiceItem(Prompted):
    """`choices` are the texts that follow the prompt in turn, and `answer` is the place of `target`."""

    choices: list[list[int]]
    answer: int

    @property
    def size(self) -> int:
        if not self.target:  # What search will keep in its cache.
            return len(self.prompt) + self.max_new_tokens // 2
        return len(self.choices) * (len(self.prompt) + max(map(len, self.choices)))


class _State(NamedTuple):
    ids: Tensor  # [B, T], the prompts, padded on the left; then the last token of each.
    segments: Tensor  # [B, T]
    mask: Tensor  # [B, all tokens so far]
    cache: Any


class DoubleHeadsFeaturizer:
    """Puts an example's prompt between `<|startoftext|>` and `<|summarize|>`."""

    def __init__(self, backbone: Backbone) -> None:
        self.tokenizer, self.max_positions = backbone.tokenizer, backbone.max_positions
        self.end_id = backbone.framing.end
        first = len(self.tokenizer)
        self.start_id, self.pad_id, self.keyword_id, self.summarize_id = range(
            first, first + len(PROMPT_TOKENS)
        )

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.encode(text))

    def encode(self, example: Example, token_dropout: Random | None = None) -> ChoiceItem:
        tokenizer, limit = self.tokenizer, self.max_positions
        placeholders = Placeholders(tokenizer, example.input_labels)
        prompt, spans = build_prompt(example, tokenizer, placeholders, [self.start_id], [self.summarize_id])
        require_fit(example, "input", len(prompt), limit - 1)
        target = [*tokenizer.encode(placeholders.hide(example.text[0])), self.end_id] if example.text else []
        require_fit(example, "input and text", len(prompt) + len(target), limit)
        return ChoiceItem(tokenizer, placeholders, prompt, spans, target, limit - len(prompt), [target], 0)

    def collate(self, encoded: Sequence[ChoiceItem]) -> Sequence[ChoiceItem]:
        return encoded  # The model pads: on the right in training, and on the left in search.


class DoubleHeadsModel(PretrainedModel):
    """A decoder that writes after `<|startoftext|> prompt <|summarize|>`, and picks the prompt's own text."""

    kind = "double-heads"
    featurizer: DoubleHeadsFeaturizer

    def __init__(self, config: Config, plugins: Plugins, backbone: Backbone, network: Any) -> None:
        super().__init__(config, plugins, backbone, network)
        self.settings = config.backbone
        self.featurizer = featurizer = DoubleHeadsFeaturizer(backbone)
        self.num_distractors = config.backbone.choices - 1
        self.choice_head = nn.Linear(network.config.hidden_size, 1)
        nn.init.zeros_(self.choice_head.weight)  # Random scores would only add noise to the first steps.
        self.pad_id = featurizer.pad_id
        # GPT-2 looks segments up among its words; BERT has a table of two.
        self.segment_ids = (
            (0, 1) if backbone.family == "bert" else (featurizer.keyword_id, featurizer.summarize_id)
        )

    @property
    def output_size(self) -> int:
        return len(self.backbone.tokenizer)  # Without the prompt's own tokens.

    @classmethod
    def own_settings(cls, config: Config, plugins: Plugins) -> set[str]:
        backbone = config.backbone
        if config.model.reads_graph or backbone.copy_head:
            raise UserError(
                f"{backbone.name} has no encoder for graph adapters or copying: "
                "use the recipe gpt2-double-heads"
            )
        if backbone.frozen == "all":
            raise UserError("with backbone.frozen=all, nothing in a decoder could learn to write")
        settings = {"backbone.name", "backbone.frozen", "backbone.choices", "backbone.lm_weight"}
        return settings | {"backbone.choice_weight"} if backbone.choices > 1 else settings

    def with_distractors(self, item: ChoiceItem, texts: Iterable[str], random: Random) -> ChoiceItem:
        spelt = ([*item.spell(text), self.end_id] for text in texts)
        fitting = (ids for ids in spelt if len(ids) <= item.max_new_tokens and ids != item.target)
        choices = list(islice(fitting, self.num_distractors))
        choices.insert(answer := random.randint(0, len(choices)), item.target)
        return replace(item, choices=choices, answer=answer)

    def forward(self, batch: Sequence[ChoiceItem]) -> dict[str, Tensor]:
        device = self.device
        pairs = [(item.prompt, text) for item in batch for text in item.choices]
        ids = padded([prompt + text for prompt, text in pairs], self.pad_id).to(device)
        segments = padded([self._segments(prompt, len(text)) for prompt, text in pairs]).to(device)
        # No token attends to what follows it, so padding on the right needs no mask.
        states = self.network.base_model(input_ids=ids, token_type_ids=segments, use_cache=False)[0]

        labelled, by_item = [], states.split([len(item.choices) for item in batch])
        for item, rows in zip(batch, by_item, strict=True):
            labelled.append(rows[item.answer].narrow(0, len(item.prompt) - 1, len(item.target)))
        target = torch.tensor([token for item in batch for token in item.target], device=device)
        hidden = self._hidden(torch.cat(labelled))
        losses = vocabulary_loss(hidden, self._output_layer(), target, self.smoothing)
        sums = likelihood_sums(*losses, self.smoothing)
        if self.num_distractors:
            ends = torch.tensor([len(prompt) + len(text) - 1 for prompt, text in pairs], device=device)
            scores = self.choice_head(states[torch.arange(len(pairs), device=device), ends]).float()
            sums |= _choice_sums(scores.view(-1), batch)
        return sums

    def loss_terms(self, num_texts: int, num_tokens: int) -> dict[str, LossTerm]:
        terms = {
            name: term._replace(weight=term.weight * self.settings.lm_weight)
            for name, term in super().loss_terms(num_texts, num_tokens).items()
        }
        if self.num_distractors:
            terms["choice"] = LossTerm(num_texts, self.settings.choice_weight)
            terms["choice_accuracy"] = LossTerm(num_texts, weight=0.0)
        return terms

    def count_targets(self, batch: Sequence[ChoiceItem]) -> tuple[int, int]:
        return len(batch), sum(len(item.target) for item in batch)

    def start(self, batch: Sequence[ChoiceItem]) -> _State:
        device = self.device
        ids = padded([item.prompt for item in batch], self.pad_id, left=True).to(device)
        segments = padded([self._segments(item.prompt, 0) for item in batch], left=True).to(device)
        return _State(ids, segments, ids != self.pad_id, None)

    def step(self, state: _State, tokens: Tensor | None) -> tuple[Step, _State]:
        ids, segments, mask, cache = state
        if tokens is not None:
            ids, mask = tokens.unsqueeze(1), F.pad(mask, (0, 1), value=True)
            segments = torch.full_like(ids, self.segment_ids[1])
        positions = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -ids.size(1) :]
        output = self.network.base_model(
            input_ids=ids,
            attention_mask=mask,
            token_type_ids=segments,
            position_ids=positions,
            past_key_values=cache,
            use_cache=True,
        )
        log_probs = self._output_layer()(self._hidden(output[0][:, -1])).float().log_softmax(dim=1)
        log_probs.index_fill_(1, self.unwritable, -torch.inf)
        return Step(log_probs), _State(ids, segments, mask, output.past_key_values)

    def reorder(self, state: _State, rows: Tensor) -> _State:
        state.cache.reorder_cache(rows)
        return state._replace(mask=state.mask[rows])

    def _segments(self, prompt: Sequence[int], text_length: int) -> list[int]:
        """`<|summarize|>` opens the text's segment."""
        return [self.segment_ids[0]] * (len(prompt) - 1) + [self.segment_ids[1]] * (1 + text_length)

    def _hidden(self, states: Tensor) -> Tensor:
        """The input of the output layer."""
        return self.network.cls.predictions.transform(states) if self.backbone.family == "bert" else states

    def _output_layer(self) -> OutputLayer:
        return OutputLayer(self.network.get_output_embeddings(), size=self.output_size)


def _choice_sums(scores: Tensor, batch: Sequence[ChoiceItem]) -> dict[str, Tensor]:
    by_item = scores.split([len(item.choices) for item in batch])
    logits = nn.utils.rnn.pad_sequence(list(by_item), batch_first=True, padding_value=-torch.inf)
    answers = torch.tensor([item.answer for item in batch], device=scores.device)
    return {
        "choice": F.cross_entropy(logits, answers, reduction="sum"),
        "choice_accuracy": (logits.argmax(dim=1) == answers).sum().float(),
    }
