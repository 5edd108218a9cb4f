"""Knowledge graphs to text."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg2text.comparison import compare as compare
    from kg2text.data.example import Example as Example
    from kg2text.data.prediction import Prediction as Prediction
    from kg2text.data.readers import read_examples as read_examples
    from kg2text.data.sources.pubmed import fetch_pubmed as fetch_pubmed
    from kg2text.data.split import split_examples as split_examples
    from kg2text.errors import UserError as UserError
    from kg2text.evaluation import evaluate as evaluate
    from kg2text.faithfulness.checking import check as check
    from kg2text.generation.description import describe as describe
    from kg2text.generation.generator import Generator as Generator
    from kg2text.generation.generator import load as load
    from kg2text.keywords.corpus import add_keywords as add_keywords
    from kg2text.linking import link as link
    from kg2text.linking import link_keywords as link_keywords
    from kg2text.linking import load_graph as load_graph
    from kg2text.training import create as create
    from kg2text.training import train as train
    from kg2text.visual.report import html_report as html_report

# Resolved on first use, so that commands which need no model start without torch.
_HOMES = {
    "Example": "kg2text.data.example",
    "Generator": "kg2text.generation.generator",
    "Prediction": "kg2text.data.prediction",
    "UserError": "kg2text.errors",
    "add_keywords": "kg2text.keywords.corpus",
    "check": "kg2text.faithfulness.checking",
    "compare": "kg2text.comparison",
    "create": "kg2text.training",
    "describe": "kg2text.generation.description",
    "evaluate": "kg2text.evaluation",
    "fetch_pubmed": "kg2text.data.sources.pubmed",
    "html_report": "kg2text.visual.report",
    "link": "kg2text.linking",
    "link_keywords": "kg2text.linking",
    "load": "kg2text.generation.generator",
    "load_graph": "kg2text.linking",
    "read_examples": "kg2text.data.readers",
    "split_examples": "kg2text.data.split",
    "train": "kg2text.training",
}
__all__ = list(_HOMES)


if not TYPE_CHECKING:  # A type checker would take every misspelt name for an attribute.

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'kg2text' has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
