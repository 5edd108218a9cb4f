"""Writes docs/api.md from the docstrings of the public names. Run it with `make api`.

Signatures are read from the source text, so the page does not depend on the Python or library versions.
"""

import importlib
import textwrap
from collections.abc import Iterator
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "api.md"
LINE_LENGTH = 110

# Every name in the `__all__` of these packages is public.
PACKAGES = ["kg2text", "kg2text.faithfulness", "graphs", "graphs.transforms", "graphs.nn", "graphs.ops"]
# So are these, which the manual cites by their full path.
OTHER_NAMES = [
    "kg2text.data.cleaning.clean_text",
    "kg2text.data.readers.pubtator.parse_pubtator",
    "kg2text.keywords.classifier.BertTagger",
    "kg2text.keywords.fine_tuning.fine_tune",
    "kg2text.keywords.mentions.read_mentions",
    "kg2text.linking.save_graph",
]
INTRODUCTION = """# API reference

`make api` writes this page from the docstrings; edit those, not the page.
[Reference](reference.md) lists the commands and settings."""


def page() -> str:
    loader = griffe.GriffeLoader(search_paths=[ROOT], docstring_parser="google", allow_inspection=False)
    loader.load("kg2text")
    loader.load("graphs")
    modules = loader.modules_collection
    first_path: dict[str, str] = {}  # By the place of its definition, where each name was first described.

    def entries(paths: list[str]) -> Iterator[str]:
        for path in paths:
            definition = _definition(modules, path)
            first = first_path.setdefault(definition.path, path)
            yield f"### `{path}`"
            if first == path:
                yield from _describe(definition)
            else:
                yield f"See [`{first}`](#{first.replace('.', '').lower()})."

    blocks = [INTRODUCTION]
    for package in PACKAGES:
        names = sorted(importlib.import_module(package).__all__, key=str.lower)
        blocks += [f"## `{package}`", *_docstring(modules[package])]
        blocks += entries([f"{package}.{name}" for name in names])
    blocks += ["## Other names", *entries(OTHER_NAMES)]
    return "\n\n".join(blocks) + "\n"


def _definition(modules: griffe.ModulesCollection, path: str) -> griffe.Object:
    """Follows imports by hand, since griffe takes the function `graphs.ops.scatter` for its module."""
    module_path, _, name = path.rpartition(".")
    module = modules[module_path]
    return _definition(modules, module.imports[name]) if name in module.imports else module[name]


def _describe(definition: griffe.Object) -> Iterator[str]:
    yield f"```python\n{_declaration(definition)}\n```"
    yield from _docstring(definition)
    if definition.is_class:
        if "__init__" in definition.members:
            yield from _docstring(definition["__init__"])
        for member in _public_members(definition):
            if member.docstring:
                yield f"#### `{definition.name}.{member.name}`"
                yield from _describe(member)


def _public_members(definition: griffe.Object) -> list[griffe.Object]:
    return [member for name, member in definition.members.items() if not name.startswith("_")]


def _declaration(definition: griffe.Object) -> str:
    if definition.is_function:
        returns = f" -> {definition.returns}" if definition.returns else ""
        return _signature(f"def {definition.name}", definition.parameters, returns)
    if definition.is_class:
        return _class_declaration(definition)
    if definition.annotation:
        return f"{definition.name}: {definition.annotation}"
    return f"{definition.name} = {definition.value}"


def _class_declaration(definition: griffe.Class) -> str:
    """The class with its constructor or else its fields, and the methods that get no entry of their own."""
    bases = f"({', '.join(map(str, definition.bases))})" if definition.bases else ""
    has_constructor = "__init__" in definition.members
    lines = [_signature("def __init__", definition["__init__"].parameters)] if has_constructor else []
    for member in _public_members(definition):
        is_field = member.is_attribute and "property" not in member.labels
        if member.docstring or member.name == "model_config" or (is_field and has_constructor):
            continue
        lines.append(_declaration(member))
    return "\n".join([f"class {definition.name}{bases}", *(textwrap.indent(line, "    ") for line in lines)])


def _signature(head: str, parameters: griffe.Parameters, returns: str = "") -> str:
    kinds = griffe.ParameterKind
    stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}
    parts: list[str] = []
    for parameter in parameters:
        if parameter.kind is kinds.keyword_only and not any(part.startswith("*") for part in parts):
            parts.append("*")
        part = stars.get(parameter.kind, "") + parameter.name
        if parameter.annotation:
            part += f": {parameter.annotation}"
        if parameter.default is not None and parameter.kind not in stars:
            part += f" = {parameter.default}"
        parts.append(part)
    one_line = f"{head}({', '.join(parts)}){returns}"
    if len(one_line) <= LINE_LENGTH:
        return one_line
    return "\n".join([f"{head}(", *(f"    {part}," for part in parts), f"){returns}"])


def _docstring(definition: griffe.Object) -> Iterator[str]:
    """The docstring as Markdown, with a list for each section such as `Args:`."""
    if definition.docstring is None:
        return
    for section in definition.docstring.parse("google", warnings=False, returns_multiple_items=False):
        title = section.title or section.kind.value.capitalize()
        if isinstance(section.value, str):
            yield section.value
        elif isinstance(section, griffe.DocstringSectionAdmonition):
            yield f"**{title}:** {section.value.description}"
        elif section.kind.value in ("returns", "yields"):
            yield f"**{title}:** {section.value[0].description}"
        else:
            yield f"**{title}:**"
            yield "\n".join(map(_list_item, section.value))


def _list_item(item: griffe.DocstringElement) -> str:
    name = getattr(item, "name", item.annotation)  # An exception has only its type.
    return f"- `{name}`: " + item.description.replace("\n", "\n  ")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
