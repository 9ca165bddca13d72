"""The agent under test: how it is made, sent to another process, and named in a run folder."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Number
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import cloudpickle

from past_env.agents import BASELINES, HOSTS, load_agent
from past_env.agents.protocol import Factory
from past_env.core.api_keys import HIDDEN, concealed, is_secret, secrets_in
from past_env.core.errors import UsageError, quoted
from past_env.core.loading import FILE_MODULES
from past_env.core.rng import digest


class AgentSpec(NamedTuple):
    agent: str | Callable[..., Any]
    args: Mapping[str, Any]
    kind: str = "agent"
    """Or `learner`, whose factory is given its home."""

    def factory(self) -> Factory:
        make = self._function()
        try:
            inspect.signature(make).bind(None, **self.args)
        except TypeError as error:
            form = f"make({'context' if self.kind == 'agent' else 'home'}, **args)"
            raise UsageError(f"The {self.kind}'s factory cannot be called as {form}: {error}.") from None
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
            return partial(_unpacked, cloudpickle.dumps(self._replace(agent=agent)))
        except Exception as error:
            raise _cannot_travel(error) from None

    @property
    def name(self) -> str:
        return self.agent if isinstance(self.agent, str) else _name_of(self.agent)

    @property
    def source(self) -> str:
        """A digest of what defines it, so that a run is not resumed with another agent of the same name."""
        make = inner = self._function()
        while isinstance(inner, partial):
            inner = inner.func
        if make in BASELINES.values() or self.agent in tuple(HOSTS):
            return ""
        module = sys.modules.get(getattr(inner, "__module__", ""))
        path = Path(getattr(module, "__file__", None) or "")
        text = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
        return digest(text, "" if isinstance(self.agent, str) else concealed(described(make), self.secrets))

    @property
    def public_args(self) -> dict[str, Any]:
        return {
            name: HIDDEN if is_secret(name) else concealed(x, self.secrets) if isinstance(x, str) else x
            for name, x in self.args.items()
        }

    @property
    def secrets(self) -> tuple[str, ...]:
        return secrets_in({**getattr(self.agent, "keywords", {}), **self.args})

    def _function(self) -> Factory:
        if (
            self.kind == "learner"
            and isinstance(self.agent, str)
            and not (":" in self.agent or self.agent.endswith(".py"))
        ):
            raise UsageError(f"Give a learner as file.py:name or module:name, not {quoted(self.agent)}.")
        return load_agent(self.agent) if isinstance(self.agent, str) else self.agent


def described(value: Any, depth: int = 3) -> str:
    """A function or object by its name and the fixed values that it holds, the same in every process.

    Lists and dicts are left out, since they are most often logs and caches.
    """
    if isinstance(value, str | bytes | Number | PurePath | None):
        return repr(value)
    if isinstance(value, list | dict | set) or not depth:
        return "..."
    if isinstance(value, tuple):
        return f"({', '.join(described(item, depth - 1) for item in value)})"
    if isinstance(value, partial):
        held = {"function": value.func, "arguments": value.args, **value.keywords}
    elif inspect.isfunction(value):
        held = {**inspect.getclosurevars(value).nonlocals, "defaults": value.__defaults__}
    elif inspect.ismethod(value):
        held = {"self": value.__self__}
    else:
        held = {} if inspect.isclass(value) or inspect.ismodule(value) else getattr(value, "__dict__", {})
    parts = [f"{name}={described(x, depth - 1)}" for name, x in held.items() if not is_secret(name)]
    return f"{_name_of(value)}({', '.join(parts)})"


def _name_of(make: Any) -> str:
    if isinstance(make, partial):
        return _name_of(make.func)
    named = make if hasattr(make, "__qualname__") else type(make)
    module = str(getattr(named, "__module__", ""))
    if module.startswith(FILE_MODULES):
        module = Path(sys.modules[module].__file__ or "").name
    return f"{module}:{named.__qualname__}"


def _unpacked(packed: bytes) -> Factory:
    try:
        agent_spec: AgentSpec = cloudpickle.loads(packed)
    except (ImportError, AttributeError) as error:
        raise _cannot_travel(error) from None
    return agent_spec.factory()


def _cannot_travel(error: Exception) -> UsageError:
    return UsageError(f"The agent cannot be sent to another process ({error}). Give a spec such as 'file.py:make'.")
