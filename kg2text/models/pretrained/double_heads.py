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
from kg2text.models.base import LossTerm, TextModel, likelihood_sums, likelihood_terms
from kg2text.models.pretrained.backbone import PROMPT_TOKENS, Backbone, freeze
from kg2text.models.pretrained.output import padded, unwritable, vocabulary_loss
from kg2text.models.pretrained.prompt import Prompted, build_prompt, require_fit
from kg2text.models.pretrained.tokenizer import Placeholders
from kg2text.search import Step


@dataclass(frozen=True)
class Item(Prompted):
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


class DoubleHeadsModel(TextModel):
    """A decoder that writes after `<|startoftext|> prompt <|summarize|>`, and picks the prompt's own text."""

    def __init__(self, config: Config, backbone: Backbone) -> None:
        super().__init__()
        self.backbone, self.settings = backbone, config.backbone
        self.label_smoothing, self.end_id = config.model.label_smoothing, backbone.framing.end
        self.num_distractors = config.backbone.choices - 1
        self.network = backbone.network()
        freeze(self.network, config.backbone.frozen)
        self.choice_head = nn.Linear(self.network.config.hidden_size, 1)
        nn.init.zeros_(self.choice_head.weight)  # Random scores would only add noise to the first steps.
        self.vocab_size = len(backbone.tokenizer)
        self.start_id, self.pad_id, keyword, self.summarize_id = (
            self.vocab_size + place for place in range(len(PROMPT_TOKENS))
        )
        # GPT-2 looks segments up among its words; BERT has a table of two.
        self.segment_ids = (keyword, self.summarize_id) if backbone.family == "gpt2" else (0, 1)
        self.unwritable: Tensor
        self.register_buffer("unwritable", unwritable(backbone, self.vocab_size), persistent=False)

    def encode(self, example: Example, token_dropout: Random | None = None) -> Item:
        tokenizer, limit = self.backbone.tokenizer, self.backbone.limit
        placeholders = Placeholders(tokenizer, example.input_labels)
        prompt, spans = build_prompt(example, tokenizer, placeholders, [self.start_id], [self.summarize_id])
        require_fit(example, "input", len(prompt), limit - 1)
        target = [*tokenizer.encode(placeholders.hide(example.text[0])), self.end_id] if example.text else []
        require_fit(example, "input and text", len(prompt) + len(target), limit)
        return Item(tokenizer, placeholders, prompt, spans, target, limit - len(prompt), [target], 0)

    def with_distractors(self, item: Item, texts: Iterable[str], random: Random) -> Item:
        spelt = ([*item.spell(text), self.end_id] for text in texts)
        fitting = (ids for ids in spelt if len(ids) <= item.max_new_tokens and ids != item.target)
        choices = list(islice(fitting, self.num_distractors))
        choices.insert(answer := random.randint(0, len(choices)), item.target)
        return replace(item, choices=choices, answer=answer)

    def collate(self, encoded: Sequence[Item]) -> Sequence[Item]:
        return encoded  # Training pads on the right, and search on the left.

    def forward(self, batch: Sequence[Item]) -> dict[str, Tensor]:
        device = self.unwritable.device
        pairs = [(item.prompt, text) for item in batch for text in item.choices]
        ids = padded([prompt + text for prompt, text in pairs], device, self.pad_id)
        segments = padded([self._segments(prompt, len(text)) for prompt, text in pairs], device)
        # No token attends to what follows it, so padding on the right needs no mask.
        states = self.network.base_model(input_ids=ids, token_type_ids=segments, use_cache=False)[0]

        labelled, by_item = [], states.split([len(item.choices) for item in batch])
        for item, rows in zip(batch, by_item, strict=True):
            labelled.append(rows[item.answer].narrow(0, len(item.prompt) - 1, len(item.target)))
        target = torch.tensor([token for item in batch for token in item.target], device=device)
        smoothing = self.smoothing
        sums = likelihood_sums(
            *vocabulary_loss(*self._output(torch.cat(labelled)), target, smoothing), smoothing
        )
        if self.num_distractors:
            ends = torch.tensor([len(prompt) + len(text) - 1 for prompt, text in pairs], device=device)
            scores = self.choice_head(states[torch.arange(len(pairs), device=device), ends]).float()
            sums |= _choice_sums(scores.view(-1), batch)
        return sums

    def loss_terms(self, encoded: Sequence[Item]) -> dict[str, LossTerm]:
        tokens, smoothing = sum(len(item.target) for item in encoded), self.smoothing
        terms = likelihood_terms(tokens, smoothing, self.settings.lm_weight)
        if self.num_distractors:
            terms["choice"] = LossTerm(len(encoded), self.settings.choice_weight)
            terms["choice_accuracy"] = LossTerm(len(encoded), weight=0.0)
        return terms

    def start(self, batch: Sequence[Item]) -> _State:
        device = self.unwritable.device
        ids = padded([item.prompt for item in batch], device, self.pad_id, left=True)
        segments = padded([self._segments(item.prompt, 0) for item in batch], device, left=True)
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
            cache=cache,
            use_cache=True,
        )
        log_probs = F.linear(*self._output(output[0][:, -1])).float().log_softmax(dim=1)
        return Step(log_probs.index_fill_(1, self.unwritable, -torch.inf)), _State(
            ids, segments, mask, output.cache
        )

    def reorder(self, state: _State, rows: Tensor) -> _State:
        state.cache.reorder_cache(rows)
        return state._replace(mask=state.mask[rows])

    def _segments(self, prompt: Sequence[int], text_length: int) -> list[int]:
        """`<|summarize|>` opens the text's segment."""
        return [self.segment_ids[0]] * (len(prompt) - 1) + [self.segment_ids[1]] * (1 + text_length)

    def _output(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        """The input, weight and bias of the output layer, without the prompt's tokens."""
        if self.backbone.family == "bert":
            states = self.network.cls.predictions.transform(states)
        layer, size = self.network.get_output_embeddings(), self.vocab_size
        return states, layer.weight[:size], None if layer.bias is None else layer.bias[:size]


def _choice_sums(scores: Tensor, batch: Sequence[Item]) -> dict[str, Tensor]:
    by_item = scores.split([len(item.choices) for item in batch])
    logits = nn.utils.rnn.pad_sequence(list(by_item), batch_first=True, padding_value=-torch.inf)
    answers = torch.tensor([item.answer for item in batch], device=scores.device)
    return {
        "choice": F.cross_entropy(logits, answers, reduction="sum"),
        "choice_accuracy": (logits.argmax(dim=1) == answers).sum().float(),
    }
