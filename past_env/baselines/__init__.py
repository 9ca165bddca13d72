"""The agent protocol and the scripted baselines.

The baselines read observations through the phrasebook and see nothing else. They measure a memory strategy
given perfect reading, not skill with language.
"""

import sys
from importlib import import_module, util
from pathlib import Path
from threading import RLock
from traceback import extract_tb
from types import ModuleType

from past_env.baselines.cheats import Hedger, Idle, Random, Shotgun
from past_env.baselines.forgetful import Forgetful
from past_env.baselines.keepers import AppendOnly, Hoarder, LatestOnly, Reference
from past_env.baselines.numeric import ArrayReference
from past_env.baselines.protocol import Factory
from past_env.core.errors import UsageError, quoted, suggestion
from past_env.core.streams import digest

BASELINES: dict[str, Factory] = {
    "reference": Reference,
    "array-reference": ArrayReference,
    "forgetful": Forgetful,
    "append-only": AppendOnly,
    "latest-only": LatestOnly,
    "hoarder": Hoarder,
    "shotgun": Shotgun,
    "hedger": Hedger,
    "idle": Idle,
    "random": Random,
}
HOSTS = {"llm": "past_env.baselines.llm:make", "command": "past_env.integrations.command:Command"}
"""The built-in agents that stand for a user's own model or program. They are loaded only when asked for."""
FILE_MODULES = "past_env_agent_"
"""How the name of a module starts that was loaded from a file."""
_LOADING = RLock()


def load_agent(spec: str) -> Factory:
    """The factory `make(context, **args)` for a built-in name, `module:name` or `file.py:name`."""
    if spec in BASELINES:
        return BASELINES[spec]
    source, _, name = HOSTS.get(spec, spec).rpartition(":")
    if spec.endswith(".py"):
        raise UsageError(f"Name the factory in the file too, as in {quoted(spec + ':make', 200)}.")
    if not source:
        raise UsageError(
            f"Unknown agent {quoted(spec)}. {suggestion(spec, [*BASELINES, *HOSTS])} Or give file.py:name."
        )
    with _LOADING:  # The threads of a Dask worker must not see a module that is half run.
        module = _from_file(source) if source.endswith(".py") else _imported(source)
    factory: Factory | None = getattr(module, name, None)
    if not callable(factory):
        raise UsageError(f"{quoted(source, 200)} has no function or class {quoted(name)}.")
    return factory


def _imported(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"{quoted(name, 200)} is neither a module's name nor a file that ends in .py.")
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise UsageError(f"The agent cannot be loaded: {error}. For a file, give its path, ending in .py.") from None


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
