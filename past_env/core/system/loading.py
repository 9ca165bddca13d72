"""Running a user's Python file as a module: once, and again only after it has been edited."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module, invalidate_caches, util
from pathlib import Path
from threading import RLock
from traceback import extract_tb
from types import ModuleType
from typing import Any, NamedTuple, Self

from past_env.core.errors import UsageError, quoted
from past_env.core.rng import digest
from past_env.core.system.processes import no_fork_escapes

FILE_MODULES = "past_env_agent_"
"""How the name of a module starts that was loaded from a file."""
_LIBRARIES = (str(Path(__file__).parents[2]) + os.sep, *map(sysconfig.get_path, ("stdlib", "purelib")))

_LOADING = RLock()
"""The threads of a Dask worker must not see a module that is half run."""
_LOADED: dict[str, dict[Path, bytes]] = {}
"""For each module that was loaded here, what its files held at that time."""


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
    """A module by its name, or by a path that ends in .py, as its files are now."""
    with _LOADING:
        _forget_edited_modules()
        module = _from_file(source) if source.endswith(".py") else _imported(source)
        if module.__name__ not in _LOADED:
            _LOADED[module.__name__] = source_files(module)
        return module


def is_library(path: str) -> bool:
    """Whether a file is part of Python, of an installed package or of past-env, and so not the user's own."""
    return path.startswith((*_LIBRARIES, "<frozen"))


def source_files(module: ModuleType | None) -> dict[Path, bytes]:
    """The content of a module's file, and then of the user's files beside it that it imports, directly or not."""
    first = Path(getattr(module, "__file__", None) or "")
    if module is None or not first.is_file():
        return {}
    root = first.parents[len(module.__package__.split(".")) if module.__package__ else 0]
    found: dict[Path, bytes] = {}
    waiting = [first]
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = _content(path)
            if not is_library(str(path)):
                waiting += [file for file in _imports(path, found[path], root) if not is_library(str(file))]
    return found


def _content(path: Path) -> bytes:
    """Line ends do not count, so that a checkout on Windows is the same agent."""
    return path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""


def _imports(path: Path, content: bytes, root: Path) -> Iterator[Path]:
    try:
        nodes = ast.walk(ast.parse(content))
    except (SyntaxError, ValueError):  # Python itself will say so, if the file is ever imported.
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            folder, names = root, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            folder = path.parents[min(node.level, len(path.parents)) - 1] if node.level else root
            names = [node.module or "", *(f"{node.module or ''}.{alias.name}" for alias in node.names)]
        else:
            continue
        for name in names:
            stem = folder.joinpath(*name.split("."))
            yield from (file for file in (Path(f"{stem}.py"), stem / "__init__.py") if file.is_file())


def _forget_edited_modules() -> None:
    """Python would go on running the first version that it read."""
    for name, files in list(_LOADED.items()):
        if all(_content(path) == content for path, content in files.items()):
            continue
        del _LOADED[name]
        paths = {str(path) for path in files if not is_library(str(path))}
        for imported, module in sys.modules.copy().items():
            if imported != "__main__" and getattr(module, "__dict__", {}).get("__file__") in paths:
                del sys.modules[imported]
        for path in paths:  # Cached bytecode misses an edit that keeps the size and falls within one second.
            with suppress(OSError):
                os.remove(util.cache_from_source(path))
        invalidate_caches()


def _imported(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"{quoted(name, 200)} is neither a module's name nor a file that ends in .py.")
    with _explained(name):
        return import_module(name)


def _from_file(source: str) -> ModuleType:
    path = os.path.realpath(os.path.expanduser(source))
    name = f"{FILE_MODULES}{digest(path)[:8]}"
    if name in sys.modules:
        return sys.modules[name]
    spec = util.spec_from_file_location(name, path)
    if not os.path.isfile(path) or spec is None:
        raise UsageError(f"There is no file {quoted(source, 200)}.")
    if (folder := os.path.dirname(path)) not in sys.path:
        sys.path.append(folder)  # As when it is run as a script, it can import the files beside it.
    module = sys.modules[name] = util.module_from_spec(spec)
    try:
        with _explained(source):
            exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


@contextmanager
def _explained(source: str) -> Iterator[None]:
    """Whatever goes wrong while a user's module runs becomes one sentence that names the line."""
    try:
        with no_fork_escapes():
            yield
    except (Exception, SystemExit) as error:
        own = [frame for frame in extract_tb(error.__traceback__) if not is_library(frame.filename)]
        where = f", line {own[0].lineno}" if own else ""
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SystemExit):
            cause = 'it exits when it is imported. Put its script part under `if __name__ == "__main__":`.'
        elif isinstance(error, ModuleNotFoundError) and not own:
            cause = f"{error}. For a file, give its path, ending in .py."
        raise UsageError(f"{quoted(source, 200)}{where} cannot be loaded: {cause}") from error
