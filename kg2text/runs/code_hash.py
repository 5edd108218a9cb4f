"""Telling whether two layers, transforms, encoders or decoders are the same code with the same arguments."""

import dis
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

_SCALARS = (bool, int, float, str, bytes, type(None))
# Functions that refer to each other would have no end.
_DEEPEST = 10


def code_hash(plugin: Any) -> dict[str, str]:
    """Hashes of a plugin's `arguments` and of its `code`, which comments and layout do not change.

    The code of installed libraries is left out, so that a run still loads after an upgrade. Python compiles
    differently from version to version, so `python` says which one the hash of the code holds for.
    """
    return {
        "arguments": _digest(_describe(plugin, with_code=False)),
        "code": _digest(_describe(plugin, with_code=True)),
        "python": sysconfig.get_python_version(),
    }


def difference(recorded: Mapping[str, str], given: Mapping[str, str]) -> str | None:
    """What differs between two results of `code_hash`: "arguments", "code" or nothing."""
    if recorded["arguments"] != given["arguments"]:
        return "arguments"
    return "code" if recorded["python"] == given["python"] and recorded["code"] != given["code"] else None


def _digest(description: Any) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()[:16]


def _describe(value: Any, with_code: bool, depth: int = 0) -> Any:
    """Nested lists of plain values, with no address or path in them."""

    def inner(part: Any) -> Any:
        return _describe(part, with_code, depth + 1)

    if isinstance(value, _SCALARS):
        return value
    if depth > _DEEPEST:
        return None
    if isinstance(value, Mapping):
        return sorted((str(key), inner(part)) for key, part in value.items())
    if isinstance(value, list | tuple):
        return [inner(part) for part in value]
    if isinstance(value, set | frozenset):
        return sorted(repr(inner(part)) for part in value)
    if isinstance(value, partial):
        return [inner(value.func), inner(value.args), inner(value.keywords)]
    if isinstance(value, CodeType):
        return [inner(operand) for operand in _operands(value)]
    if isinstance(value, FunctionType):
        if not _is_users(value):
            return value.__name__
        variables = inspect.getclosurevars(value)
        captured = {name: part for name, part in variables.nonlocals.items() if _is_setting(part)}
        captured.pop("__class__", None)
        used = {name: part for name, part in variables.globals.items() if callable(part)}
        if depth == 0:  # A factory's global is an argument. A method's is more likely a switch for debugging.
            captured |= {name: part for name, part in variables.globals.items() if isinstance(part, _SCALARS)}
        arguments = inner([value.__defaults__, value.__kwdefaults__, captured])
        return [arguments, inner(value.__code__), inner(used)] if with_code else arguments
    if inspect.isbuiltin(value):
        return value.__name__
    if isinstance(value, type):
        return [value.__name__, inner(_methods(value))] if with_code else value.__name__
    return [inner(type(value)), inner(_constructor_arguments(value))]


def _is_setting(captured: Any) -> bool:
    """A list that a function has captured is more likely its state."""
    if isinstance(captured, dict):
        return all(map(_is_setting, captured.values()))
    return isinstance(captured, (*_SCALARS, tuple)) or callable(captured)


def _operands(code: CodeType) -> list[Any]:
    """The names, constants, variables and operators that the code uses, in order."""
    operands = []
    for instruction in dis.get_instructions(code):
        if instruction.opcode in (*dis.hasname, *dis.hasconst, *dis.hascompare):
            operands.append(instruction.argval)
        elif instruction.opcode in dis.haslocal or instruction.opname == "BINARY_OP":
            operands.append((instruction.opname, instruction.arg))
        elif instruction.opname.startswith("UNARY"):
            operands.append(instruction.opname)
    return operands


def _methods(cls: type) -> dict[str, FunctionType]:
    """The user's own methods. PyG adds generated ones to a class once it has an instance."""
    return {
        f"{owner.__name__}.{name}": method
        for owner in cls.__mro__
        for name, method in vars(owner).items()
        if isinstance(method, FunctionType) and method.__module__ == owner.__module__ and _is_users(method)
    }


def _constructor_arguments(instance: Any) -> dict[str, Any]:
    """The attributes that are named like the constructor's arguments, and differ from their defaults."""
    attributes = getattr(instance, "__dict__", {})
    if not attributes:
        return {}
    arguments = {}
    for name, parameter in inspect.signature(type(instance).__init__).parameters.items():
        if name in attributes and repr(attributes[name]) != repr(parameter.default):
            arguments[name] = attributes[name]
    return arguments


def _is_users(function: FunctionType) -> bool:
    package = (function.__module__ or "").partition(".")[0]
    installed = {"site-packages", "dist-packages"} & set(Path(function.__code__.co_filename).parts)
    return not (installed or package in ("graphs", "kg2text") or package in sys.stdlib_module_names)
