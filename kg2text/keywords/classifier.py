"""Keywords by a token classifier of the BERT family."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kg2text.data.batching import bucket
from kg2text.errors import UserError
from kg2text.keywords.spans import OUTSIDE, TaggedSpan, Word, from_tags
from kg2text.keywords.windows import Window, split_text
from kg2text.models.pretrained.hub import from_pretrained, import_transformers
from kg2text.runs.devices import choose_device

LONGEST_WINDOW = 128
BATCH_TOKENS = 2048


class BertTagger:
    """Tags each word, by its first token, as outside a mention, its beginning or inside it."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        # RoBERTa keeps two of its positions for itself.
        positions = getattr(model.config, "max_position_embeddings", LONGEST_WINDOW + 2) - 2
        self._limit = min(LONGEST_WINDOW, positions, tokenizer.model_max_length)

    @classmethod
    def load(cls, name: str | Path, device: str | None = None) -> Self:
        """Loads a trained classifier with the tags O, B-TYPE and I-TYPE, by Hugging Face name or folder."""
        model, tokenizer, untrained = _load(name, device)
        if untrained:
            raise UserError(f"{name} has not been trained to tag tokens: fine-tune it with --fine-tune")
        for tag in model.config.id2label.values():
            if tag != OUTSIDE and not (tag.startswith(("B-", "I-")) and tag[2:]):
                raise UserError(f"{name} has the tag {tag!r}; only O, B-TYPE and I-TYPE are understood")
        return cls(model, tokenizer)

    @classmethod
    def from_backbone(cls, name: str | Path, tags: Sequence[str], device: str | None = None) -> Self:
        """Loads a pretrained encoder, and gives it an untrained head for these tags."""
        model, tokenizer, _ = _load(
            name,
            device,
            id2label=dict(enumerate(tags)),
            label2id={tag: number for number, tag in enumerate(tags)},
            ignore_mismatched_sizes=True,  # It may come with a head for other tags.
        )
        return cls(model, tokenizer)

    def save(self, folder: str | Path) -> None:
        """Writes a folder of JSON and safetensors, which appears only once it is whole."""
        check_new_folder(folder)
        target = Path(folder).resolve()
        with TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
            whole = Path(scratch, "tagger")
            self.model.save_pretrained(whole)
            self.tokenizer.save_pretrained(whole)
            if target.exists():
                target.rmdir()
            whole.rename(target)

    def split(self, text: str) -> tuple[list[Word], list[Window]]:
        return split_text(text, self.tokenizer, self._limit)

    def logits(self, windows: Sequence[Window]) -> Tensor:
        """Scores each tag for the words of each window in turn. The shape is [words, tags]."""
        rows = [torch.tensor(window.token_ids) for window in windows]
        token_ids = pad_sequence(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        device = self.model.device
        logits = self.model(input_ids=token_ids.to(device), attention_mask=mask.to(device)).logits
        return torch.cat([row[window.positions] for row, window in zip(logits, windows, strict=True)])

    @torch.inference_mode()
    def find(self, texts: Sequence[str]) -> list[list[TaggedSpan]]:
        """Finds the mentions in each text, in order."""
        self.model.eval()
        splits = [self.split(text) for text in texts]
        windows = [(text, window) for text, (_, own) in enumerate(splits) for window in own]
        tags = [[OUTSIDE] * len(words) for words, _ in splits]
        for batch in bucket([len(window.token_ids) for _, window in windows], None, BATCH_TOKENS):
            chosen = [windows[at] for at in batch]
            best = self.logits([window for _, window in chosen]).argmax(-1).tolist()
            places = [(text, word) for text, window in chosen for word in window.words]
            for (text, word), tag in zip(places, best, strict=True):
                tags[text][word] = self.model.config.id2label[tag]
        # Spans are read off the whole text, so a mention may cross from one window to the next.
        return [from_tags(words, own) for (words, _), own in zip(splits, tags, strict=True)]


def check_new_folder(folder: str | Path) -> None:
    """Refuses a place where a tagger cannot be saved, or would replace something. Makes its parents."""
    path = Path(folder).resolve()
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder: save the tagger elsewhere")
    path.parent.mkdir(parents=True, exist_ok=True)
    TemporaryDirectory(dir=path.parent).cleanup()


def _load(name: str | Path, device: str | None, **options: Any) -> tuple[Any, Any, bool]:
    """Returns the model, its tokenizer, and whether its head is untrained."""
    transformers = import_transformers()
    place = choose_device(device)
    model, report = from_pretrained(
        transformers.AutoModelForTokenClassification,
        name,
        dtype=torch.float32,
        output_loading_info=True,
        **options,
    )
    # transformers fills in absent weights at random, and makes an empty tokenizer if its files are absent.
    new = sorted({*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])})
    if lacking := [key for key in new if key.startswith(f"{model.base_model_prefix}.")]:
        raise UserError(f"{name} lacks weights that its config asks for, such as {lacking[0]}")
    tokenizer = from_pretrained(transformers.AutoTokenizer, name)
    if None in (tokenizer.cls_token, tokenizer.sep_token, tokenizer.pad_token, tokenizer.unk_token):
        raise UserError(f"{name} is not of the BERT family: its tokenizer lacks [CLS], [SEP], [PAD] or [UNK]")
    if not len(tokenizer.all_special_ids) < len(tokenizer) <= model.get_input_embeddings().num_embeddings:
        raise UserError(f"the tokenizer of {name} is missing, or belongs to another model")
    return model.to(place), tokenizer, bool(new)
