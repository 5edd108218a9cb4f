"""The error for mistakes that the user can put right."""

import importlib
from types import ModuleType


class UserError(ValueError):
    """Bad input or settings. The command line prints the message alone and exits with status 2."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Imports an optional dependency, or says how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise UserError(
            f'{module} is not installed: run pip install ".[{extra}]" in the kg2text folder'
        ) from error
