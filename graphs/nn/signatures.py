"""Building a user's module with the arguments that its signature names."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from torch import nn

WIDTH_ARGUMENTS = ("channels", "in_channels", "out_channels")


def build_by_signature(
    factory: Callable[..., nn.Module], channels: int, offered: Mapping[str, Any], options: Mapping[str, Any]
) -> nn.Module:
    """Calls `factory` with the width, with those of `offered` that it names, and with all of `options`.

    The width goes to each of `WIDTH_ARGUMENTS` that the factory names, or else to its first argument.
    """
    named = inspect.signature(factory).parameters
    available = dict.fromkeys(WIDTH_ARGUMENTS, channels) | dict(offered)
    arguments = {name: value for name, value in available.items() if name in named} | dict(options)
    first = next(iter(named.values()), None)
    first_is_free = first is not None and first.name not in arguments and first.kind is not first.VAR_KEYWORD
    if first_is_free and not any(name in named for name in WIDTH_ARGUMENTS):
        return factory(channels, **arguments)
    return factory(**arguments)
