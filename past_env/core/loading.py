"""Running a user's Python file, once, as a module."""

import sys
from importlib import import_module, util
from pathlib import Path
from threading import RLock
from traceback import extract_tb
from types import ModuleType
from typing import Any, NamedTuple, Self

from past_env.core.errors import UsageError, quoted
from past_env.core.rng import digest

FILE_MODULES = "past_env_agent_"
"""How the name of a module starts that was loaded from a file."""
_LOADING = RLock()
"""The threads of a Dask worker must not see a module that is half run."""


class Source(NamedTuple):
    """Where something was defined, so that another process can define it too."""

    module: str
    path: str

    @classmethod
    def of(cls, defined: Any) -> Self:
        module = getattr(defined, "__module__", None) or ""
        path = getattr(sys.modules.get(module), "__file__", None) or getattr(defined.__code__, "co_filename", "")
        return cls(module, str(Path(path).resolve()) if Path(path).is_file() else "")

    def load(self) -> None:
        if "." in self.module:  # A module of a package may have relative imports.
            load_module(self.module)
        else:
            load_module(self.path)


def load_module(source: str) -> ModuleType:
    """By its name, or by a path that ends in .py."""
    with _LOADING:
        return _from_file(source) if source.endswith(".py") else _imported(source)


def _imported(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"{quoted(name, 200)} is neither a module's name nor a file that ends in .py.")
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise UsageError(
            f"{quoted(name, 200)} cannot be loaded: {error}. For a file, give its path, ending in .py."
        ) from None


def _from_file(source: str) -> ModuleType:
    path = Path(source).expanduser().resolve()
    name = f"{FILE_MODULES}{digest(str(path))[:8]}"
    if name in sys.modules:
        return sys.modules[name]
    spec = util.spec_from_file_location(name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise UsageError(f"There is no file {quoted(source, 200)}.")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # As when it is run as a script, it can import the files beside it.
    module = sys.modules[name] = util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException as error:
        del sys.modules[name]
        if not isinstance(error, Exception):
            raise
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f", line {lines[-1]}" if lines else ""
        raise UsageError(f"{quoted(source, 200)}{where} cannot be loaded: {type(error).__name__}: {error}") from error
    return module
