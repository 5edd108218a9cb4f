"""Beam search with the default recipe, on the WebNLG 2017 test set."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

import kg2text
from benchmarks.footprint import footprint
from benchmarks.speed.measure import Row, alternate
from benchmarks.webnlg import TEST
from kg2text.data.batching import bucket
from kg2text.errors import import_extra
from kg2text.models.scratch.copy_model import CopyModel
from kg2text.models.vocabulary import END, PAD, START, UNKNOWN
from kg2text.search import SearchState, beam_search

BEAM, BATCH, LENGTH = 4, 64, 32


@torch.inference_mode()
def beam_rows(run: Path, webnlg: Path, device: torch.device, stride: int = 3) -> Iterator[Row]:
    """Both write `LENGTH` tokens for every input, so the ratio of times is that of tokens per second."""
    transformers = import_extra("transformers", "pretrained")
    generator = kg2text.load(run, device)
    model, size = generator.model, generator.config.model
    assert isinstance(model, CopyModel)
    model.head.output_bias[END] = -torch.inf
    words = len(model.head.output_bias)
    sides = {"layers": size.decoder_layers, "attention_heads": size.heads, "ffn_dim": size.hidden_channels}
    settings = {f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in sides.items()}
    ids = {"pad_token_id": PAD, "bos_token_id": START, "eos_token_id": END, "decoder_start_token_id": START}
    config = transformers.BartConfig(
        vocab_size=words,
        d_model=size.channels,
        max_position_embeddings=512,
        forced_eos_token_id=None,
        **settings,
        **ids,
    )
    bart = transformers.BartForConditionalGeneration(config).to(device).eval()

    encoded = [model.encode(e.model_copy(update={"text": ()})) for e in kg2text.read_examples(webnlg / TEST)]
    buckets = list(bucket([item.size for item in encoded], BATCH))
    groups = [[encoded[row] for row in rows] for rows in buckets[::stride]]
    batches = [model.collate(group) for group in groups]

    def ours(number: int) -> None:
        state = SearchState(
            model, batches[number], [()] * len(groups[number]), [LENGTH] * len(groups[number]), 1.0
        )
        assert all(len(found[0].tokens) == LENGTH for found in beam_search(state, BEAM))

    def peer(number: int) -> None:
        source = batches[number].source
        written = bart.generate(
            source.ids.masked_fill(source.ids >= words, UNKNOWN),
            attention_mask=source.mask,
            num_beams=BEAM,
            min_new_tokens=LENGTH,
            max_new_tokens=LENGTH,
        )
        assert written.size(1) == 1 + LENGTH

    seconds = alternate({"ours": ours, "peer": peer}, len(batches), device)
    yield Row.of("beam search", "transformers' BART", seconds["ours"], seconds["peer"])


def command_rows(run: Path, webnlg: Path, device: torch.device, rounds: int = 3) -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        options = ["--no-grounding", "--device", device, "--out", Path(scratch, "texts.jsonl")]
        seconds = [footprint("generate", run, webnlg / TEST, *options).seconds for _ in range(rounds)]
    yield Row.alone("kg2text generate, WebNLG test set", seconds)
