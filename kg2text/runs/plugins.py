"""The user's own layer and transform. A config only names them: the code always comes from the caller."""

import hashlib
import inspect
import pkgutil
import re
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
        _require_same("layer", config.model.layer, layer)
        if config.graph.transform is not None:
            _require_same("transform", config.graph.transform, transform)

        if isinstance(layer, str) and layer not in LAYERS:
            if ":" not in layer:
                raise UserError(f"unknown layer {layer!r}: use {', '.join(LAYERS)}, or my_module:MyConv")
            layer = _import(layer)
        made = _import(transform) if isinstance(transform, str) else transform
        try:
            return cls(layer, made() if isinstance(made, type) else made)
        except TypeError as error:
            raise UserError(
                f"the transform {name_of(transform)} must be built without arguments: {error}"
            ) from error


def name_of(plugin: Any) -> str:
    """How a config records a layer or transform."""
    if isinstance(plugin, str):
        return plugin
    named = _definition(plugin)
    return f"{named.__module__}:{named.__qualname__}"


def code_hash(plugin: Any) -> str | None:
    """Changes when the source or the arguments of the user's own layer or transform do."""
    if plugin is None or isinstance(plugin, str):
        return None
    try:
        source = inspect.getsource(_definition(plugin))
    except (OSError, TypeError):  # Typed into an interpreter.
        source = ""
    arguments = re.sub(r" at 0x\w+", "", repr(plugin))
    return hashlib.sha256((source + arguments).encode()).hexdigest()[:12]


def _definition(plugin: Any) -> Any:
    """The class or function behind an instance or a partial."""
    named = getattr(plugin, "func", plugin)
    return named if hasattr(named, "__qualname__") else type(named)


def _require_same(kind: str, recorded: str, given: Any) -> None:
    # Other code with the same parameters would load, and write nonsense. Its module may have moved.
    if name_of(given).rpartition(":")[2] != recorded.rpartition(":")[2] and "<lambda>" not in recorded:
        raise UserError(f"the run was trained with the {kind} {recorded}, not {name_of(given)}")


def _pass_again(kind: str, name: str) -> str:
    return f"the run uses the {kind} {name}, and a run never imports code: pass it with --{kind} or {kind}="


def _import(name: str) -> Any:
    # A console script, unlike `python -m`, does not look in the working directory.
    search_path = sys.path
    sys.path = [*search_path, str(Path.cwd())]
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(f"cannot import {name}: {error}") from error
    finally:
        sys.path = search_path
    if not callable(found):
        raise UserError(f"{name} is neither a class nor a function: write it as my_module:MyClass")
    return found
