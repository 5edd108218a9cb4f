"""From a recipe, changed settings and the user's own parts to one config."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kg2text.config import Config, flatten, updated
from kg2text.models.plugins import Plugins
from kg2text.recipes import RECIPES, apply_settings, load_recipe, recipe_settings
from kg2text.runs.plugins import PLUGIN_SETTINGS, plugin_settings, resolve_plugins


class Resolved(NamedTuple):
    """A request's outcome.

    Attributes:
        asked: The settings that the user chose to change, each of which must have an effect.
    """

    config: Config
    plugins: Plugins
    asked: list[str]


class Request(NamedTuple):
    """The model that a caller asks for.

    Attributes:
        changes: Settings by dotted key.
        parts: The caller's layer, transform, encoder and decoder, each None if not given.
    """

    recipe: str | Path | None
    changes: Mapping[str, Any]
    parts: Mapping[str, Any]

    def resolve(self, stored: Config | None = None, kept: Mapping[str, Any] | None = None) -> Resolved:
        """Applies the request to a run's settings, or else to the defaults.

        Code is imported only if the caller named it, never because a run does.

        Args:
            kept: A run's settings that hold unless the user's own file or changes overrule them.
        """
        written = {} if self.recipe is None else recipe_settings(self.recipe)
        base = stored or Config()
        if str(self.recipe) in RECIPES:  # A built-in recipe is a whole model.
            base = updated(load_recipe(str(self.recipe)), kept or {})
        elif self.recipe is not None:  # A user's file may be only a few changes, and each of them counts.
            unwritten = {key: value for key, value in (kept or {}).items() if key not in written}
            base = updated(load_recipe(self.recipe, stored), unwritten)
        given = plugin_settings(self.parts)
        config = apply_settings(base, _launcher_settings() | dict(self.changes) | given)

        named = dict(flatten(config.model_dump())) if stored is None else written | dict(self.changes)
        parts = {
            part: named.get(setting) if self.parts.get(part) is None else self.parts[part]
            for part, setting in PLUGIN_SETTINGS.items()
        }
        # Repeating a value that holds anyway is no change, so a whole config can be passed as settings.
        defaults, before = dict(flatten(Config().model_dump())), dict(flatten(base.model_dump()))
        asked = [
            key for key, value in self.changes.items() if value not in (before.get(key), defaults.get(key))
        ]
        # A file with every section is a run's whole config, and not a list of changes.
        is_whole = {key.partition(".")[0] for key in written} >= Config.model_fields.keys()
        if str(self.recipe) not in RECIPES and not is_whole:
            asked += [key for key, value in written.items() if key in before and value != defaults.get(key)]
        return Resolved(config, resolve_plugins(config, parts), list(dict.fromkeys([*given, *asked])))


def _launcher_settings() -> dict[str, Any]:
    """What `accelerate launch --mixed_precision` asks for."""
    precision = os.environ.get("ACCELERATE_MIXED_PRECISION", "no")
    return {} if precision == "no" else {"training.precision": precision}
