"""Finding the user's own parts. A config only names them: the code always comes from the caller."""

import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graphs.nn import LAYERS
from kg2text.config import DECODERS, ENCODERS, Config, flatten
from kg2text.errors import UserError
from kg2text.models.plugins import Plugins
from kg2text.runs.code_hash import code_hash, difference

# The setting that names each part.
PLUGIN_SETTINGS = {
    "layer": "model.layer",
    "transform": "graph.transform",
    "encoder": "model.encoder",
    "decoder": "model.decoder",
}
_BUILT_IN = {"layer": tuple(LAYERS), "transform": (None,), "encoder": ENCODERS, "decoder": DECODERS}


def resolve_plugins(config: Config, given: Mapping[str, Any] | None = None) -> Plugins:
    """Imports the parts that the caller passed, and checks that they are those that `config` names.

    Args:
        given: By part, such as "layer": a built-in name, `module:Name`, the code itself, or None.
    """
    settings = dict(flatten(config.model_dump()))
    parts = {
        part: _resolve(part, settings[setting], (given or {}).get(part))
        for part, setting in PLUGIN_SETTINGS.items()
    }
    if isinstance(parts["transform"], type):
        try:
            parts["transform"] = parts["transform"]()
        except TypeError as error:
            name = config.graph.transform
            raise UserError(f"the transform {name} must be built without arguments: {error}") from error
    parts["layer"] = parts["layer"] or config.model.layer
    return Plugins(
        **parts, code_hashes={part: code_hash(code) for part, code in parts.items() if callable(code)}
    )


def plugin_settings(given: Mapping[str, Any]) -> dict[str, str]:
    """The settings that record the parts that a caller passed."""
    return {PLUGIN_SETTINGS[part]: name_of(code) for part, code in given.items() if code is not None}


def name_of(plugin: Any) -> str:
    """How a config records a part."""
    if isinstance(plugin, str):
        return plugin
    named = getattr(plugin, "func", plugin)  # The class or function behind a partial.
    if not hasattr(named, "__qualname__"):
        named = type(named)
    return f"{named.__module__}:{named.__qualname__}"


def require_same_code(recorded: Mapping[str, Mapping[str, str]], plugins: Plugins) -> None:
    """Other code with the same parameters would load the run's weights, and write nonsense."""
    for part, given in plugins.code_hashes.items():
        if part in recorded and (what := difference(recorded[part], given)):
            raise UserError(
                f"the run was trained with a {part} of other {what}: pass the same {part}, or, if you know "
                f'that yours computes the same, delete "{part}" under "code" in run.json'
            )


def _resolve(part: str, recorded: str | None, given: Any) -> Any:
    """The user's own code for a part, or None if the part is built in."""
    if given is None:
        if recorded in _BUILT_IN[part]:
            return None
        raise UserError(
            f"the run uses the {part} {recorded}, and a run never imports code: "
            f"pass it with --{part} or {part}="
        )
    if recorded is None:
        raise UserError(f"the run was trained without a {part}")
    # The module may have moved, and a lambda has no name to go by.
    if name_of(given).rpartition(":")[2] != recorded.rpartition(":")[2] and "<lambda>" not in recorded:
        raise UserError(f"the run was trained with the {part} {recorded}, not {name_of(given)}")
    if not isinstance(given, str):
        return given
    if given in _BUILT_IN[part]:
        if given != recorded:
            raise UserError(f"the run was trained with the {part} {recorded}, not {given}")
        return None
    if part == "layer" and ":" not in given:
        raise UserError(f"unknown layer {given!r}: use {', '.join(LAYERS)}, or my_module:MyConv")
    return _import(given)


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
