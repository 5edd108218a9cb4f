"""A model's weights as a run stores them, and the model rebuilt from a run."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from kg2text.config import Config
from kg2text.errors import UserError
from kg2text.models.base import TextModel
from kg2text.models.kinds import KINDS
from kg2text.models.plugins import Plugins
from kg2text.runs.folder import RunFolder, RunSetup

# A new token's row is the mean of the known ones, plus noise of this share of their spread.
NEW_TOKEN_NOISE = 0.5


def stored_kind(folder: RunFolder, setup: RunSetup) -> type[TextModel]:
    name = str(setup.manifest.get("kind"))
    if name not in KINDS:
        raise UserError(f"{folder.manifest} is damaged: the kind {name!r} is none of {', '.join(KINDS)}")
    return KINDS[name]


def rebuild_model(folder: RunFolder, setup: RunSetup, config: Config, plugins: Plugins) -> TextModel:
    """The run's model, with random weights."""
    kind = stored_kind(folder, setup)
    try:
        return kind.rebuild(config, plugins, setup.definition)
    except (KeyError, TypeError):
        with folder.reading_definition():
            raise


def distinct_state(model: nn.Module) -> dict[str, Tensor]:
    """The model's state, with a tied weight under its first name alone."""
    aliases = _aliases(model)
    return {name: tensor for name, tensor in model.state_dict().items() if name not in aliases}


def load_state(model: nn.Module, tensors: Mapping[str, Tensor]) -> None:
    tied = {alias: tensors[name] for alias, name in _aliases(model).items() if name in tensors}
    try:
        model.load_state_dict({**tensors, **tied})
    except RuntimeError as error:
        cause = str(error).splitlines()[1].strip()[:300]
        raise UserError(f"the weights do not fit the run's settings and parts: {cause}") from None


def with_new_tokens(tensors: Mapping[str, Tensor], model: nn.Module, first_id: int) -> dict[str, Tensor]:
    """`tensors` with rows put in from `first_id` on, wherever the model's larger vocabulary needs more."""
    grown = dict(tensors)
    for name, wanted in distinct_state(model).items():
        if name not in tensors or nn.parameter.is_lazy(wanted) or tensors[name].shape == wanted.shape:
            continue
        dim = next(dim for dim, size in enumerate(wanted.shape) if size != tensors[name].size(dim))
        rows = tensors[name].movedim(dim, 0)
        known = rows[:first_id]
        noise = torch.randn(wanted.size(dim) - len(rows), *rows.shape[1:])
        new = known.mean(dim=0) + NEW_TOKEN_NOISE * noise * known.std(dim=0)
        grown[name] = torch.cat([known, new, rows[first_id:]]).movedim(0, dim)
    return grown


def _aliases(model: nn.Module) -> dict[str, str]:
    first = {parameter: name for name, parameter in model.named_parameters()}
    return {name: first[p] for name, p in model.named_parameters(remove_duplicate=False) if first[p] != name}
