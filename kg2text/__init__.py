"""Knowledge graphs to text."""

import importlib
from typing import Any

# Resolved on first use, so that commands which need no model start without torch.
_HOMES = {
    "Example": "kg2text.data.example",
    "Generator": "kg2text.generator",
    "Prediction": "kg2text.data.prediction",
    "UserError": "kg2text.errors",
    "add_keywords": "kg2text.keywords.corpus",
    "check": "kg2text.evaluation",
    "compare": "kg2text.comparison",
    "describe": "kg2text.description",
    "evaluate": "kg2text.evaluation",
    "fetch_pubmed": "kg2text.data.pubmed",
    "html_report": "kg2text.report",
    "link": "kg2text.linking",
    "link_keywords": "kg2text.linking",
    "load": "kg2text.generator",
    "load_graph": "kg2text.linking",
    "read_examples": "kg2text.data.readers",
    "split_examples": "kg2text.data.split",
    "train": "kg2text.training",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kg2text' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
