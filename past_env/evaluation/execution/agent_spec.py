"""The agent under test: how it is made, sent to another process, and named in a run folder."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle

from past_env.agents import BASELINES, HOSTS, load_agent
from past_env.agents.protocol import Factory
from past_env.core.errors import UsageError, quoted
from past_env.core.rng import digest
from past_env.core.system.api_keys import HIDDEN, concealed, is_secret, secrets_in
from past_env.core.system.loading import FILE_MODULES, load_module, source_files
from past_env.evaluation.execution.agent_source import described, module_of, name_of, running_code


class AgentSpec:
    """An agent's factory with its arguments. It is loaded once, so a later edit of its file changes nothing in a run.

    `kind` is `agent`, or `learner` for a factory that is given a home in place of a context.
    """

    def __init__(self, agent: str | Callable[..., Any], args: Mapping[str, Any], kind: str = "agent") -> None:
        if kind == "learner" and isinstance(agent, str) and not (":" in agent or agent.endswith(".py")):
            raise UsageError(f"Give a learner as file.py:name or module:name, not {quoted(agent)}.")
        self.agent, self.args, self.kind = agent, args, kind
        self.name = agent if isinstance(agent, str) else name_of(agent)
        self.secrets = secrets_in({**getattr(agent, "keywords", {}), **args})
        self._make = load_agent(agent) if isinstance(agent, str) else agent
        self._is_built_in = (isinstance(agent, str) and agent in HOSTS) or self._make in BASELINES.values()
        self._files = [] if self._is_built_in else self._read_files()

    def factory(self) -> Factory:
        try:
            inspect.signature(self._make).bind(None, **self.args)
        except TypeError as error:
            form = f"make({'context' if self.kind == 'agent' else 'home'}, **args)"
            raise UsageError(f"The {self.kind}'s factory cannot be called as {form}: {error}.") from None
        return partial(self._make, **self.args)

    def packed(self) -> Callable[[], Factory]:
        """`factory`, in a form that another process can load wherever it was started."""
        # A script's own classes travel whole, so it does not matter what becomes of the script.
        in_script = getattr(module_of(self._make), "__name__", "__main__") == "__main__"
        try:
            packed = cloudpickle.dumps((self._portable(), self.args, self.kind))
        except Exception as error:
            raise _cannot_travel(error) from None
        return partial(_unpacked, packed, None if in_script else self.files_digest)

    @property
    def files_digest(self) -> str:
        return digest(self._files)

    @property
    def source(self) -> str:
        """A digest of what defines the agent, so that a run is not resumed with another of the same name.

        It has two parts: the factory's file and values, and then the other files and the code in memory.
        """
        if self._is_built_in:
            return ""
        own_file, *other_files = self._files or [b""]
        if isinstance(self.agent, str):
            return digest(own_file, "") + (f"+{digest(other_files)}" if other_files else "")
        values = concealed(described(self._make), self.secrets)
        return f"{digest(own_file, values)}+{digest(other_files, running_code(self._make))}"

    @property
    def public_args(self) -> dict[str, Any]:
        """The arguments as they may be stored, with no key or password among them."""
        texts = {name: concealed(x, self.secrets) if isinstance(x, str) else x for name, x in self.args.items()}
        return {name: HIDDEN if is_secret(name) else value for name, value in texts.items()}

    def _read_files(self) -> list[bytes]:
        """Those of the module that defines the factory, and of the one that the spec names, which may only wrap it."""
        files = source_files(module_of(self._make))
        if isinstance(self.agent, str):
            files |= source_files(load_module(self.agent.rpartition(":")[0]))
        return [*files.values()]

    def _portable(self) -> str | Callable[..., Any]:
        if isinstance(self.agent, str):
            source, _, name = self.agent.rpartition(":")
            return f"{Path(source).expanduser().resolve()}:{name}" if source.endswith(".py") else self.agent
        module = sys.modules.get(getattr(self.agent, "__module__", ""))
        name = getattr(self.agent, "__qualname__", "")
        if module and module.__name__.startswith(FILE_MODULES) and getattr(module, name, None) is self.agent:
            return f"{module.__file__}:{name}"
        return self.agent


def _unpacked(packed: bytes, files_digest: str | None) -> Factory:
    try:
        spec = AgentSpec(*cloudpickle.loads(packed))
    except (ImportError, AttributeError) as error:
        raise _cannot_travel(error) from None
    # A class that has travelled whole may have no module here, and so no files to compare.
    if files_digest not in (None, spec.files_digest) and spec.files_digest != digest([]):
        raise UsageError(
            f"The {spec.kind}'s code has been edited since the command began, and one score must not mix two versions. "
            "Undo the edit and resume, or start again in another folder."
        )
    return spec.factory()


def _cannot_travel(error: Exception) -> UsageError:
    return UsageError(f"The agent cannot be sent to another process ({error}). Give a spec such as 'file.py:make'.")
