"""Trying a model out, so that a part of the user's that does not fit fails before there is a run."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch

from graphs.nn import LayerError
from kg2text.config import Config, flatten
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.base import TextModel
from kg2text.models.inputs import InputBatch
from kg2text.models.plugins import Plugins
from kg2text.models.vocabulary import CASE, PAD, UNKNOWN
from kg2text.runs.plugins import PLUGIN_SETTINGS

TRIAL_EXAMPLES = 4


@torch.enable_grad()
def try_out(model: TextModel, plugins: Plugins, examples: Sequence[Example]) -> None:
    """Takes a batch forward and backward, which also gives lazy parameters their shapes."""
    batch = model.collate([model.encode(example) for example in examples[:TRIAL_EXAMPLES]])
    model.train().loss(batch).backward()
    model.zero_grad()
    model.eval().used_edge_inputs()
    if plugins.decoder is not None:
        _require_same_in_search(model, batch)


@torch.no_grad()
def _require_same_in_search(model: TextModel, batch: InputBatch) -> None:
    """A decoder that sees later tokens trains to a fine loss, and then writes nonsense."""
    # Search never writes the unknown token, so another one takes its place.
    batch = batch._replace(target=batch.target.masked_fill(batch.target == UNKNOWN, CASE))
    rows = torch.arange(len(batch.target))
    state, tokens, stepwise = model.start(batch), None, torch.zeros(())
    for column in batch.target.t():
        step, state = model.step(state, tokens)
        tokens = column[rows]
        log_probs = step.log_probs.gather(1, tokens.unsqueeze(1)).squeeze(1)
        stepwise -= log_probs[tokens != PAD].sum()
        turned = torch.arange(len(rows)).flip(0)  # Search reorders its hypotheses.
        state, rows, tokens = model.reorder(state, turned), rows[turned], tokens[turned]
    if not torch.isclose(stepwise, model(batch)["nll"], rtol=2e-5):
        raise UserError(
            "the decoder gives other states token by token than for a whole text: it must not look at "
            "later tokens, and each tensor of its state needs the rows as its first dimension"
        )


@contextmanager
def explaining_failures(config: Config, plugins: Plugins) -> Iterator[None]:
    """Turns any failure into a message that names the swappable parts in use."""
    try:
        yield
    except (UserError, LayerError) as error:
        raise UserError(str(error)) from error
    except Exception as error:  # The user's code can fail in any way.
        names = dict(flatten(config.model_dump()))
        parts = [part for part, code in plugins._asdict().items() if callable(code)] or ["layer"]
        suspects = " and ".join(f"the {part} {names[PLUGIN_SETTINGS[part]]}" for part in parts)
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        raise UserError(
            f"a trial batch failed with {suspects}: {type(error).__name__} in {place}: {error}"
        ) from error
