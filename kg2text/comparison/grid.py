"""The systems of a comparison: one for each row of its table."""

import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from graphs.nn import LAYERS, Layer
from kg2text.config import Config, flatten
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.base import TextModel
from kg2text.models.kinds import fitted, ignored_among, kind_for, refuse_ignored
from kg2text.models.plugins import Plugins
from kg2text.recipes import RECIPES, recipe_settings
from kg2text.runs.plugins import PLUGIN_SETTINGS, name_of
from kg2text.training.request import Request

# A map gives the rows their names.
Layers = Sequence[Layer] | Mapping[str, Layer]


class System(NamedTuple):
    """One row: what `train` is asked for, and the settings and parts that follow from it."""

    name: str
    request: Request
    config: Config
    plugins: Plugins
    kind: type[TextModel]

    @property
    def folder(self) -> str:
        """The name as far as file systems allow it, kept apart from look-alikes by a checksum."""
        safe = re.sub(r"[^a-z0-9]+", "-", self.name.lower()).strip("-")[:60]
        return safe if safe == self.name else f"{safe}-{zlib.crc32(self.name.encode()):08x}"


class _Row(NamedTuple):
    """A point of the grid. `distinctive` are the settings that set it apart from other rows."""

    recipe: str | Path
    layer_name: str
    layer: Layer | None
    changes: dict[str, Any]
    distinctive: list[str]


def build_systems(
    recipes: Sequence[str | Path],
    layers: Layers,
    vary: Mapping[str, Sequence[Any]],
    also: Sequence[Mapping[str, Any]],
    settings: Mapping[str, Any],
    parts: Mapping[str, Any],
    train: Sequence[Example],
    defaults: Mapping[str, Any] | None = None,
) -> list[System]:
    """Every combination of recipe, layer and varied settings, then the first changed by each of `also`.

    A setting that all rows share must have an effect on one of them, and a row's own on that row.

    Args:
        parts: The transform, encoder and decoder that all rows share, each None if not given.
        defaults: Settings that hold wherever they have an effect, unless the user's own overrule them.
    """
    labelled = (
        layers.items() if isinstance(layers, Mapping) else [(_layer_name(each), each) for each in layers]
    )
    layer_axis: list[tuple[str, Layer | None]] = [*labelled] or [("", None)]
    combinations = [
        (recipe, layer, dict(zip(vary, values, strict=True)))
        for recipe, layer, *values in product(recipes, layer_axis, *vary.values())
    ]
    if not combinations:
        raise UserError("the grid is empty: give at least one recipe, and one value for each varied setting")
    rows = [
        _Row(recipe, name, layer, changes, [*changes, *(["model.layer"] if layer is not None else [])])
        for recipe, (name, layer), changes in combinations
    ]
    for changes in (dict(flatten(changes)) for changes in also):
        rows.append(rows[0]._replace(changes=rows[0].changes | changes, distinctive=list(changes)))

    shared = dict(flatten(settings))
    systems, shared_ignored = [], []
    for row in rows:
        words = [Path(row.recipe).stem] if len(recipes) > 1 or not layers else []
        words += [row.layer_name] if layers else []
        words += [f"{key}={value}" for key, value in row.changes.items()]
        written = {} if str(row.recipe) in RECIPES else recipe_settings(row.recipe)
        unwritten = {key: value for key, value in (defaults or {}).items() if key not in written}
        system, ignored = _system(" ".join(words), row, unwritten | shared, parts, train)
        systems.append(system)
        shared_ignored.append(ignored - (set(defaults or ()) - set(shared)))
    first = systems[0]
    refuse_ignored(sorted(set.intersection(*shared_ignored)), first.kind, first.config, first.plugins)
    names = [system.name for system in systems]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"two rows of the grid are both {repeated[0]!r}")
    return systems


def _system(
    name: str, row: _Row, settings: Mapping[str, Any], parts: Mapping[str, Any], train: Sequence[Example]
) -> tuple[System, set[str]]:
    """The row's system, and the settings that were asked for and that it leaves out as having no effect."""
    changes = {**settings, **row.changes}
    parts = {
        part: code
        for part, code in {**parts, "layer": row.layer}.items()
        if PLUGIN_SETTINGS[part] not in row.changes
    }
    config, plugins, asked = Request(row.recipe, changes, parts).resolve()
    kind = kind_for(config)
    config = fitted(kind, config, train, [*asked, *row.distinctive])
    refuse_ignored(row.distinctive, kind, config, plugins)
    ignored = set(ignored_among(asked, kind, config, plugins))
    request = Request(
        row.recipe,
        {key: value for key, value in changes.items() if key not in ignored},
        {part: code for part, code in parts.items() if PLUGIN_SETTINGS[part] not in ignored},
    )
    return System(name, request, config, request.resolve().plugins, kind), ignored


def _layer_name(layer: Layer) -> str:
    return str(layer) if layer in LAYERS else name_of(layer).rpartition(":")[2]
