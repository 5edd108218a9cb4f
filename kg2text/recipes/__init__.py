"""Named models: each YAML file here lists how its settings differ from those that it `extends`."""

from pathlib import Path
from typing import Any

import yaml

from kg2text.config import BUDGET, Config, flatten, updated
from kg2text.errors import UserError

RECIPES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}


def load_recipe(recipe: str | Path, base: Config | None = None) -> Config:
    """The settings of a named recipe or of a YAML file, applied to `base` or to the defaults."""
    settings = recipe_settings(recipe)
    parent = settings.pop("extends", None)
    config = (base or Config()) if parent is None else load_recipe(parent, base)
    try:
        return apply_settings(config, settings)
    except UserError as error:
        raise UserError(f"{recipe}: {error}") from None


def recipe_settings(recipe: str | Path) -> dict[str, Any]:
    """What the recipe's own file says, as dotted keys, with `extends` if it has that."""
    path = RECIPES.get(str(recipe), Path(recipe))
    if not path.is_file():
        raise UserError(f"the recipe {str(recipe)!r} is neither a file nor one of {', '.join(RECIPES)}")
    try:
        settings = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise UserError(f"{path}: {error}") from None
    if not isinstance(settings, dict):
        raise UserError(f"{path}: expected sections of settings, such as 'model:' and 'training:'")
    parent = settings.get("extends")
    if parent is not None and str(parent) not in RECIPES:
        raise UserError(f"{path}: extends must be one of {', '.join(RECIPES)}, not {parent!r}")
    return dict(flatten(settings))


def apply_settings(config: Config, settings: dict[str, Any]) -> Config:
    """Like `updated`, but any budget in `settings` replaces the whole budget of `config`."""
    changes = dict(flatten(settings))
    no_budget = dict.fromkeys(f"training.{key}" for key in BUDGET)
    if any(changes.get(key) for key in no_budget):
        changes = no_budget | changes
    return updated(config, changes)
