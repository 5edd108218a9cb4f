"""Pretrained models and tokenizers, by Hugging Face name or from a folder."""

import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

from kg2text.errors import UserError, import_extra


def import_transformers() -> ModuleType:
    transformers = import_extra("transformers", "pretrained")
    # Its reports of new heads and unused weights are expected here, and read like faults.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # The cache's new name, `cache`, came in 5.24, and conda-forge has no version so recent.
    warnings.filterwarnings("ignore", "`past_key_values` is deprecated", FutureWarning)
    return transformers


def from_pretrained(auto_class: Any, name: str | Path, **options: Any) -> Any:
    """Loads a model, config or tokenizer. Code that comes with it is never run."""
    try:
        return auto_class.from_pretrained(str(name), trust_remote_code=False, **options)
    except Exception as error:  # The hub, its client and each file format have errors of their own.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        kind = "folder" if Path(name).is_dir() else "model, which is no folder here,"
        raise UserError(f"cannot load the {kind} {name}: {cause}") from error
