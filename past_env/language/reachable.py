"""Finding the objects of one class that a user's code can get at, without running that code."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any, TypeVar

T = TypeVar("T")

_PLAIN = (str, bytes, int, float, type(None))


def reachable(start: object, wanted: type[T]) -> list[T]:
    """The instances of `wanted` that a function or a module leads to, in the order in which they are defined.

    The search follows globals, closures, default arguments, containers and attributes. It enters the module of
    `start` and the user's other modules, and no library.
    """
    home = start.__name__ if isinstance(start, ModuleType) else getattr(start, "__module__", None) or ""
    found: list[T] = []
    seen: dict[int, object] = {}
    waiting = [start]
    while waiting:
        value = waiting.pop()
        if issubclass(type(value), _PLAIN) or id(value) in seen:
            continue
        seen[id(value)] = value  # Holding it keeps its id from being used again.
        if issubclass(type(value), wanted):
            found.append(value)  # type: ignore[arg-type]
        waiting += reversed([*_parts(value, home)])
    return found


def _parts(value: Any, home: str) -> Iterable[object]:
    """What a value holds. Its type is asked for with `type`, since a lazy proxy would wake at `isinstance`."""
    kind = type(value)
    if issubclass(kind, dict):
        return [*dict.keys(value), *dict.values(value)]
    if issubclass(kind, list | tuple | set | frozenset):
        return [*value]
    if kind is partial:
        return value.func, value.args, value.keywords
    if kind is MethodType or kind is staticmethod or kind is classmethod:
        return value.__func__, getattr(value, "__self__", None)
    if kind is FunctionType:
        return _held_by_function(value) if _is_users(value.__module__, home) else ()
    if issubclass(kind, ModuleType):
        return _attributes(value) if _is_users(value.__name__, home) else ()
    if issubclass(kind, type):
        return [*_attributes(value), *value.__bases__] if _is_users(value.__module__, home) else ()
    if _is_users(kind.__module__, home) or kind.__name__ == "SimpleNamespace":
        return [*_attributes(value), kind]
    if kind.__module__ == "functools":  # A cached function.
        return [getattr(value, "__wrapped__", None)]
    return [*value.values()] if kind.__name__ == "mappingproxy" else ()


def _attributes(value: object) -> list[object]:
    return [part for name, part in [*getattr(value, "__dict__", {}).items()] if not name.startswith("__")]


def _held_by_function(function: FunctionType) -> list[object]:
    held = [part for name, part in [*function.__globals__.items()] if not name.startswith("__")]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The enclosing function has not assigned this variable yet.
            held.append(cell.cell_contents)
    return [*held, function.__defaults__, function.__kwdefaults__]


def _is_users(module: object, home: str) -> bool:
    """Whether a module is `home`, of the same package, or a file that no package manager installed."""
    if module == home or not isinstance(module, str):
        return True
    package = module.partition(".")[0]
    if package == "past_env" or package in sys.stdlib_module_names:
        return False
    folders = Path(getattr(sys.modules.get(module), "__file__", None) or "").parts
    return package == home.partition(".")[0] or not {"site-packages", "dist-packages"} & {*folders}
