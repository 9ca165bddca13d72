"""The agent under test: how it is made, sent to another process, and named in a run folder."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from past_env.baselines import FILE_MODULES, load_agent
from past_env.baselines.protocol import Factory
from past_env.core.errors import UsageError
from past_env.core.streams import digest

HIDDEN = "(hidden)"
_SECRET_NAME = re.compile(r"(^|[_-])(api_?key|key|token|secret|password|authorization)$", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/@\s:]*:([^/@\s]+)@")
_SHORTEST_SECRET = 6


class Entrant(NamedTuple):
    agent: str | Factory
    args: Mapping[str, Any]

    def factory(self) -> Factory:
        make = self._function()
        try:
            inspect.signature(make).bind(None, **self.args)
        except TypeError as error:
            raise UsageError(f"The agent's factory cannot be called as make(context, **args): {error}.") from None
        return partial(make, **self.args)

    def packed(self) -> Callable[[], Factory]:
        """`factory`, in a form that another process can load wherever it was started."""
        make, agent = self._function(), self.agent
        module, name = sys.modules.get(getattr(make, "__module__", "")), getattr(make, "__qualname__", "")
        if isinstance(agent, str) and (source := agent.rpartition(":")[0]).endswith(".py"):
            agent = f"{Path(source).expanduser().resolve()}{agent.removeprefix(source)}"
        elif module and module.__name__.startswith(FILE_MODULES) and getattr(module, name, None) is make:
            agent = f"{module.__file__}:{name}"
        try:
            return partial(_unpacked, cloudpickle.dumps(Entrant(agent, self.args)))
        except Exception as error:
            raise _cannot_travel(error) from None

    @property
    def name(self) -> str:
        return self.agent if isinstance(self.agent, str) else concealed(_name_of(self.agent), self.secrets)

    @property
    def source(self) -> str:
        """A digest of the file that defines it, so that a run is not resumed with another agent of the same name."""
        make = self._function()
        while isinstance(make, partial):
            make = make.func
        module = sys.modules.get(getattr(make, "__module__", ""))
        path = Path(getattr(module, "__file__", None) or "")
        ours = module is not None and module.__name__.startswith("past_env.")
        return digest(path.read_bytes().replace(b"\r\n", b"\n")) if path.is_file() and not ours else ""

    @property
    def public_args(self) -> dict[str, Any]:
        return {
            name: HIDDEN if _SECRET_NAME.search(name) else concealed(x, self.secrets) if isinstance(x, str) else x
            for name, x in self.args.items()
        }

    @property
    def secrets(self) -> tuple[str, ...]:
        """The arguments that look like keys, and the passwords in URLs."""
        args = {**getattr(self.agent, "keywords", {}), **self.args}
        secrets = [str(value) for name, value in args.items() if _SECRET_NAME.search(name)]
        secrets += [
            found for value in args.values() if isinstance(value, str) for found in _URL_PASSWORD.findall(value)
        ]
        return tuple([secret for secret in secrets if len(secret) >= _SHORTEST_SECRET])

    def _function(self) -> Factory:
        return load_agent(self.agent) if isinstance(self.agent, str) else self.agent


def concealed(text: str, secrets: tuple[str, ...]) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return text


def _name_of(make: Any) -> str:
    if isinstance(make, partial):
        arguments = [*map(repr, make.args), *(f"{key}={value!r}" for key, value in make.keywords.items())]
        return f"{_name_of(make.func)}({', '.join(arguments)})"
    named = make if hasattr(make, "__qualname__") else type(make)
    module = named.__module__
    if module.startswith(FILE_MODULES):
        module = Path(sys.modules[module].__file__ or "").name
    return f"{module}:{named.__qualname__}"


def _unpacked(packed: bytes) -> Factory:
    try:
        entrant: Entrant = cloudpickle.loads(packed)
    except (ImportError, AttributeError) as error:
        raise _cannot_travel(error) from None
    return entrant.factory()


def _cannot_travel(error: Exception) -> UsageError:
    return UsageError(f"The agent cannot be sent to another process ({error}). Give a spec such as 'file.py:make'.")
