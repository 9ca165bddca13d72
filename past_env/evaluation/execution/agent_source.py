"""Telling one agent from another by its code and the values that it holds, the same way in every process."""

import dis
import inspect
import sys
from collections.abc import Iterator
from functools import partial
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, ModuleType
from typing import Any

from past_env.core.system.api_keys import is_secret
from past_env.core.system.loading import FILE_MODULES, is_library

_PLAIN = str | bytes | Number | PurePath | None
_ASSIGNMENTS = ("STORE_GLOBAL", "STORE_ATTR")


def name_of(make: Any) -> str:
    if isinstance(make, partial):
        return name_of(make.func)
    named = make if hasattr(make, "__qualname__") else type(make)
    module = str(getattr(named, "__module__", ""))
    if module.startswith(FILE_MODULES) and module in sys.modules:
        module = Path(sys.modules[module].__file__ or "").name
    return f"{module}:{named.__qualname__}"


def module_of(make: Any) -> ModuleType | None:
    while isinstance(make, partial):
        make = make.func
    return sys.modules.get(getattr(make, "__module__", ""))


def described(value: Any, depth: int = 3) -> str:
    """A function or object by its name and the fixed values that it holds.

    Lists and dicts are left out, since they are most often logs and caches.
    """
    if isinstance(value, _PLAIN):
        return repr(value)
    if isinstance(value, list | dict | set) or not depth:
        return "..."
    if isinstance(value, tuple):
        return f"({', '.join(described(item, depth - 1) for item in value)})"
    parts = [f"{name}={described(x, depth - 1)}" for name, x in _held_by(value).items() if not is_secret(name)]
    return f"{name_of(value)}({', '.join(parts)})"


def _held_by(value: Any) -> dict[str, Any]:
    if isinstance(value, partial):
        return {"function": value.func, "arguments": value.args, **value.keywords}
    if inspect.isfunction(value):
        return {**inspect.getclosurevars(value).nonlocals, "defaults": value.__defaults__}
    if inspect.ismethod(value):
        return {"self": value.__self__}
    return {} if inspect.isclass(value) or inspect.ismodule(value) else getattr(value, "__dict__", {})


def running_code(make: Any) -> list[object]:
    """The user's code that a factory can reach, as it is in memory. A notebook has no file that would show a change.

    The constants of such code count too, apart from those that it assigns to, which are counters and flags.
    """
    code: list[CodeType] = []
    constants: list[tuple[str, str]] = []
    waiting, seen = [make], {id(make)}
    while waiting:
        value = waiting.pop()
        if inspect.isfunction(value):
            code += _nested(value.__code__)
        in_a_file = hasattr(module_of(value), "__file__")
        for name, reached in _reached_from(value):
            if isinstance(reached, _PLAIN | tuple):
                if not in_a_file and not is_secret(name):
                    constants.append((name, described(reached)))
            elif id(reached) not in seen and _is_users(reached):
                seen.add(id(reached))
                waiting.append(reached)
    assigned = {step.argval for one in code for step in dis.get_instructions(one) if step.opname in _ASSIGNMENTS}
    return [*map(_instructions, code), *(pair for pair in constants if pair[0] not in assigned)]


def _reached_from(value: Any) -> list[tuple[str, Any]]:
    if inspect.isclass(value):
        members = [(name, x) for name, x in vars(value).items() if callable(x) or not name.startswith("__")]
        unwrapped = [(name, getattr(x, "fget", None) or getattr(x, "__func__", x)) for name, x in members]
        return [*unwrapped, *(("base", base) for base in value.__bases__)]
    reached = [*_held_by(value).items()]
    if inspect.isfunction(value):
        names = dict.fromkeys(name for one in _nested(value.__code__) for name in one.co_names)
        reached += [(name, value.__globals__[name]) for name in names if name in value.__globals__]
        return [*reached, *(value.__kwdefaults__ or {}).items()]
    # An object's own attributes may change as it plays. Only its code counts here.
    reached = [(name, x) for name, x in reached if not isinstance(x, _PLAIN | tuple)]
    return [*reached, ("class", type(value))]


def _is_users(value: Any) -> bool:
    if isinstance(value, partial) or inspect.ismethod(value):
        return True
    owner = value if inspect.isfunction(value) or inspect.isclass(value) else type(value)
    if owner.__module__ == "builtins":  # Code that was run by `exec` says so too.
        return inspect.isfunction(owner) or any(map(inspect.isfunction, vars(owner).values()))
    return not is_library(getattr(module_of(owner), "__file__", None) or "")


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _instructions(code: CodeType) -> tuple[object, ...]:
    """Without the file name and line numbers, which differ each time that a notebook's cell is run."""
    constants = [x for x in code.co_consts if not isinstance(x, CodeType)]
    return code.co_code, code.co_names, [sorted(map(repr, x)) if isinstance(x, frozenset) else x for x in constants]
