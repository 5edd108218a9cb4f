"""From a recipe, changed settings and the user's own parts to one config."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kg2text.config import Config, flatten
from kg2text.models.plugins import Plugins
from kg2text.recipes import RECIPES, apply_settings, load_recipe, recipe_settings
from kg2text.runs.folder import RunFolder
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

    def resolve(self, stored: Config | None = None) -> Resolved:
        """Applies the request to a run's settings, or else to the defaults.

        Code is imported only if the caller named it, never because a run does.
        """
        base, written = self._apply_recipe(stored)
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
        if self._is_users_file():
            asked += [key for key, value in written.items() if key in before and value != defaults.get(key)]
        return Resolved(config, resolve_plugins(config, parts), list(dict.fromkeys([*given, *asked])))

    def _apply_recipe(self, stored: Config | None) -> tuple[Config, dict[str, Any]]:
        """The config after the recipe, and the settings that the recipe's own file holds."""
        if self.recipe is None:
            return stored or Config(), {}
        if (run := self._run_of_recipe()) is not None:
            settings = run.read_setup().settings
            return apply_settings(stored or Config(), settings), settings
        return load_recipe(self.recipe, stored), recipe_settings(self.recipe)

    def _run_of_recipe(self) -> RunFolder | None:
        """The run whose config.yaml is the recipe, which may then be in an earlier format."""
        path = Path(str(self.recipe))
        run = RunFolder(path.parent)
        return run if path == run.config and run.manifest.exists() else None

    def _is_users_file(self) -> bool:
        return self.recipe is not None and str(self.recipe) not in RECIPES and self._run_of_recipe() is None


def _launcher_settings() -> dict[str, Any]:
    """What `accelerate launch --mixed_precision` asks for."""
    precision = os.environ.get("ACCELERATE_MIXED_PRECISION", "no")
    return {} if precision == "no" else {"training.precision": precision}
