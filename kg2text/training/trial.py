"""Trying a model out, so that a layer or transform that does not fit fails before there is a run."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from graphs.nn import LayerError
from kg2text.config import Config
from kg2text.errors import UserError
from kg2text.models import Backbone, TextModel, build_model
from kg2text.models.scratch.tokenizer import Tokenizer
from kg2text.runs.plugins import Plugins
from kg2text.training.corpus import Corpus


def build_and_try(
    config: Config, tokenizer: Tokenizer | Backbone, plugins: Plugins, corpus: Corpus
) -> tuple[TextModel, Corpus]:
    """The model, and what it can read of the corpus. The trial also gives lazy parameters their shapes."""
    with _blaming_plugins(config):
        model = build_model(config, tokenizer, plugins)
        if isinstance(tokenizer, Backbone):
            corpus = corpus.within(model, tokenizer.limit)
        sums = model(model.collate([model.encode(example) for example in corpus.train[:4]]))
        torch.stack(list(sums.values())).sum().backward()
        model.zero_grad()
        model.used_edge_inputs()
    return model, corpus


@contextmanager
def _blaming_plugins(config: Config) -> Iterator[None]:
    try:
        yield
    except (UserError, LayerError) as error:
        raise UserError(str(error)) from error
    except Exception as error:  # The user's code can fail in any way.
        suspects = f"the layer {config.model.layer}"
        suspects += f" and the transform {config.graph.transform}" if config.graph.transform else ""
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        raise UserError(
            f"a trial batch failed with {suspects}: {type(error).__name__} in {place}: {error}"
        ) from error
