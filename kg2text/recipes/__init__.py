"""Named models: each YAML file here lists how its settings differ from those that it `extends`."""

from pathlib import Path
from typing import Any

import yaml

from kg2text.config import BUDGET, Config, flatten, updated
from kg2text.errors import UserError

RECIPES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}


def load_recipe(recipe: str | Path) -> Config:
    """The settings of a named recipe or of a YAML file."""
    path = RECIPES.get(str(recipe), Path(recipe))
    if not path.is_file():
        raise UserError(f"the recipe {str(recipe)!r} is neither a file nor one of {', '.join(RECIPES)}")
    try:
        settings = yaml.safe_load(path.read_bytes()) or {}
        if not isinstance(settings, dict):
            raise UserError("expected sections of settings, such as 'model:' and 'training:'")
        parent = settings.pop("extends", None)
        if parent is not None and str(parent) not in RECIPES:
            raise UserError(f"extends must be one of {', '.join(RECIPES)}, not {parent!r}")
        return apply_settings(Config() if parent is None else load_recipe(parent), settings)
    except (yaml.YAMLError, UserError) as error:
        raise UserError(f"{path}: {error}") from None


def apply_settings(config: Config, settings: dict[str, Any]) -> Config:
    """Like `updated`, but any budget in `settings` replaces the whole budget of `config`."""
    changes = dict(flatten(settings))
    budget = dict.fromkeys(f"training.{key}" for key in BUDGET)
    return updated(config, budget | changes if any(changes.get(key) for key in budget) else changes)
