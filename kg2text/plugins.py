"""The user's own layer and transform. A config only names them: the code always comes from the caller."""

import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from torch_geometric.data import Data

from graphs.nn import LAYERS, Layer
from kg2text.config import Config
from kg2text.errors import UserError

Transform = Callable[[Data], Data]


class Plugins(NamedTuple):
    layer: Layer
    transform: Transform | None

    @classmethod
    def of(
        cls, config: Config, layer: Layer | None = None, transform: Transform | str | None = None
    ) -> "Plugins":
        """Imports what the caller passed, and checks that it covers what `config` names."""
        if layer is None and config.model.layer not in LAYERS:
            raise UserError(_pass_again("layer", config.model.layer))
        if transform is None and config.graph.transform is not None:
            raise UserError(_pass_again("transform", config.graph.transform))
        if transform is not None and config.graph.transform is None:
            raise UserError("the run was trained without a transform")
        layer = config.model.layer if layer is None else layer
        if (layer in LAYERS or config.model.layer in LAYERS) and layer != config.model.layer:
            raise UserError(f"the run was trained with the layer {config.model.layer}, not {name_of(layer)}")

        if isinstance(layer, str) and layer not in LAYERS:
            if ":" not in layer:
                raise UserError(f"unknown layer {layer!r}: use {', '.join(LAYERS)}, or my_module:MyConv")
            layer = _import(layer)
        made = _import(transform) if isinstance(transform, str) else transform
        return cls(layer, made() if isinstance(made, type) else made)


def name_of(plugin: Any) -> str:
    """How a config records a layer or transform."""
    if isinstance(plugin, str):
        return plugin
    named = getattr(plugin, "func", plugin)  # functools.partial
    named = named if hasattr(named, "__qualname__") else type(named)
    return f"{named.__module__}:{named.__qualname__}"


def _pass_again(kind: str, name: str) -> str:
    return f"the run uses the {kind} {name}, and a run never imports code: pass it with --{kind} or {kind}="


def _import(name: str) -> Any:
    # A console script, unlike `python -m`, does not look in the working directory.
    sys.path.append(folder := str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(f"cannot import {name}: {error}") from error
    finally:
        sys.path.remove(folder)
    if not callable(found):
        raise UserError(f"{name} is neither a class nor a function: write it as my_module:MyClass")
    return found
