"""The systems of a comparison: one for each row of its table."""

import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from graphs.nn import LAYERS, Layer
from kg2text.config import Config, flatten
from kg2text.errors import UserError
from kg2text.recipes import apply_settings, load_recipe
from kg2text.runs.plugins import Plugins, Transform, name_of

# A map gives the rows their names.
Layers = Sequence[Layer] | Mapping[str, Layer]


class System(NamedTuple):
    name: str
    config: Config
    layer: Layer
    transform: Transform | str | None
    plugins: Plugins

    @property
    def folder(self) -> str:
        """The name as far as file systems allow it, kept apart from look-alikes by a checksum."""
        safe = re.sub(r"[^a-z0-9]+", "-", self.name.lower()).strip("-")[:60]
        return safe if safe == self.name else f"{safe}-{zlib.crc32(self.name.encode()):08x}"


def build_systems(
    recipes: Sequence[str | Path],
    layers: Layers,
    vary: Mapping[str, Sequence[Any]],
    also: Sequence[Mapping[str, Any]],
    settings: Mapping[str, Any],
    transform: Transform | str | None,
) -> list[System]:
    """Every combination of recipe, layer and varied settings, then the first changed by each of `also`."""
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
    recipe, first_layer, varied = combinations[0]
    combinations += [(recipe, first_layer, varied | dict(flatten(changes))) for changes in also]

    systems = []
    for recipe, (layer_name, layer), changes in combinations:
        named = {"model.layer": layer, "graph.transform": transform}
        given = {key: name_of(plugin) for key, plugin in named.items() if plugin is not None}
        config = apply_settings(load_recipe(recipe), dict(flatten(settings)) | given | changes)
        own_layer = config.model.layer if layer is None or "model.layer" in changes else layer
        own_transform = (
            config.graph.transform if transform is None or "graph.transform" in changes else transform
        )
        plugins = Plugins.of(config, own_layer, own_transform)

        parts = [Path(recipe).stem] if len(recipes) > 1 or not layers else []
        parts += [layer_name] if layers else []
        parts += [f"{key}={value}" for key, value in changes.items()]
        systems.append(System(" ".join(parts), config, own_layer, own_transform, plugins))
    names = [system.name for system in systems]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"two rows of the grid are both {repeated[0]!r}")
    return systems


def _layer_name(layer: Layer) -> str:
    return str(layer) if layer in LAYERS else name_of(layer).rpartition(":")[2]
