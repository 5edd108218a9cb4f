"""Bringing what an earlier version stored up to the current format. The files themselves stay as they are."""

from typing import Any

FORMAT = 2
# Settings that format 1 did not have, with the values that its runs behave by. Their defaults differ.
FORMAT_1_SETTINGS = {
    "model.track_facts": False,
    "model.positions": "absolute",
    "training.joining": 0.0,
    "training.late_dropout": 0.0,
}


def migrate(manifest: dict[str, Any], settings: dict[str, Any], definition: dict[str, Any]) -> None:
    """Changes a run's parsed files in place.

    Resuming rewrites the files one by one, and the manifest last. So a step must also accept files that are
    already in the new format.
    """
    if manifest["format"] == 1:
        _from_format_1(manifest, settings, definition)
    manifest["format"] = FORMAT


def _from_format_1(manifest: dict[str, Any], settings: dict[str, Any], definition: dict[str, Any]) -> None:
    """Format 1 did not name the model's kind, and kept a backbone's description in the tokenizer's file."""
    for key, value in FORMAT_1_SETTINGS.items():
        settings.setdefault(key, value)
    manifest["predates"] = list(FORMAT_1_SETTINGS)
    tokenizer = definition["tokenizer"]
    if tokenizer.get("kind") == "backbone":
        definition["backbone"] = {key: tokenizer[key] for key in ("architecture", "tied", "framing")}
        definition["tokenizer"] = {key: tokenizer[key] for key in ("characters", "definition")}
    if "backbone" not in definition:
        manifest["kind"] = "scratch"
    elif definition["backbone"]["architecture"]["model_type"] in ("gpt2", "bert"):
        manifest["kind"] = "double-heads"
    else:
        manifest["kind"] = "encoder-decoder"
