"""A chain of sessions as one episode, because a note saved now pays off sessions later."""

import copy
from collections.abc import Iterable
from typing import Any

import gymnasium as gym

from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.history import appended
from past_env.core.records import EMPTY_STORE, Store, Transcript
from past_env.core.rng import number
from past_env.core.state import State
from past_env.engine.calls import Call
from past_env.envs.base import BaseEnv, Info, Observation, Result, read_options, whole_number
from past_env.envs.settings import read_settings
from past_env.envs.workspace import WorkspaceEnv
from past_env.families import Family, added_families, known_families, list_families
from past_env.tasks.specs import SessionSpec


class SessionChain(BaseEnv[Any]):
    """Runs a copy of a `WorkspaceEnv` through the sessions of one family instance.

    Only the store crosses a session boundary, and with `persistence=False` not even that. Other keywords
    override those that the workspace was made with.
    """

    _changing = ("_inner",)
    _keywords: tuple[str, ...] = ("persistence", "family", "capability", "controls")

    def __init__(
        self,
        env: gym.Env[Any, Any],
        persistence: bool = True,
        *,
        family: str | Iterable[str] | None = None,
        capability: str | None = None,
        controls: bool = False,
        **keywords: Any,
    ) -> None:
        workspace = getattr(env, "unwrapped", None)
        if not isinstance(workspace, WorkspaceEnv):
            raise UsageError(f"A SessionChain wraps a past_env.WorkspaceEnv, not {quoted(env)}.")
        self._persistence, self._controls = flag("persistence", persistence), flag("controls", controls)
        self._inner = inner = copy.deepcopy(workspace)
        keywords, self._capability = {**workspace._settings.keywords, **keywords}, capability
        self._families = {} if keywords.get("world") else self._chosen(family)
        added = tuple([name for found in self._families.values() for name in found.tools])
        inner._equip(read_settings(keywords, self._keywords, added), added)
        self._families = self._families or self._chosen(family)
        if inner._settings.difficulty > 1 and not self._families.keys() & {*list_families(), "lifelong"}:
            raise UsageError("Only the 26 families and the streams have a difficulty. Leave it out.")
        self.render_mode = inner.render_mode
        self.observation_space, self.action_space = inner.observation_space, copy.deepcopy(inner.action_space)
        self._taught = EMPTY_STORE
        self._transcript: tuple[tuple[Call | None, str], ...] = ()
        self._ended: State
        """How the last session left its workspace."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        return self._start(self._reseed(seed), options)

    def _start(self, seed: int, options: dict[str, Any] | None) -> tuple[Observation, Info]:
        chosen, settings = read_options(options, "family", "variant"), self._inner._settings
        families = [*(self._chosen(chosen["family"]) if "family" in chosen else self._families).values()]
        variant = whole_number("variant", chosen.get("variant", 0))
        family = families[number(settings.split, seed, "family") % len(families)]
        if not {*family.tools} <= {offer.tool for offer in self._inner._added}:
            raise UsageError(f"{family.name} has tools of its own, so name it when the environment is made.")
        spec = settings.spec(family, seed, variant, self._controls)
        self._taught = spec.seeded_store.added_to(EMPTY_STORE) if self._persistence else EMPTY_STORE
        observation, info = self._inner._begin(spec, self._taught)
        self._start_transcript()
        return observation, info

    def _chosen(self, family: str | Iterable[str] | None) -> dict[str, Family]:
        if (world := self._inner._settings.world) is None:
            known, names = known_families(), chosen_families(self._capability, family)
            if "lifelong" in names:
                raise UsageError("A stream is played by itself. Use PastBench-Lifelong-v0, or --suite lifelong.")
            return {name: known[name] for name in names}
        if world.is_sandbox:
            raise UsageError(f"{world.path} has no sessions. Open it with PastWorkspace-v0, or use it as a background.")
        if family not in (None, world.family.name, [world.family.name]):
            raise UsageError("Give a world or a family, not both.")
        return {world.family.name: world.family}

    def step(self, action: Any) -> Result:
        inner = self._inner
        result = inner.step(action)
        if self._transcript:
            self._transcript += ((inner._outcome.call, result[0]["text"]),)
        if not (result[2] and (following := self._move_on())):
            return result
        return following[0], result[1], False, False, {**following[1], "verdict": result[4]["verdict"]}

    def _move_on(self) -> tuple[Observation, Info] | None:
        """Leave this session as it stands, and open the next if there is one."""
        inner = self._inner
        self._ended, inner._running = inner._state, False
        self._keep_store()
        if inner._index + 1 == len(inner._spec.sessions):
            return None
        opened = inner._go_on(self._store_for(inner._spec.sessions[inner._index + 1]))
        self._start_transcript()
        return opened

    def _skip_to(self, index: int, store: Store) -> str:
        """Open a later session with this store, and give its opening."""
        inner = self._inner
        while inner._index < index:
            if self._move_on() is None:
                raise UsageError(f"This chain has no session {index}.")
        self._taught, inner._latest = store, inner._outcome._replace(state=inner._state._replace(store=store))
        return inner._outcome.text

    def render(self) -> Any:
        return self._inner.render()

    def close(self) -> None:
        self._inner.close()

    def _store_for(self, session: SessionSpec) -> Store:
        if not (self._persistence and session.inherits):
            return EMPTY_STORE
        return session.decoy.added_to(self._taught) if session.decoy else self._taught

    def _start_transcript(self) -> None:
        """One is written only where a later session could read it."""
        state, text, _, _ = self._inner._outcome
        read_later = "history_read" not in state.limits.closed or self._inner._session.setup.stores is not None
        wanted = self._persistence and self._inner._session.saves_store and read_later
        self._transcript = ((None, text),) if wanted else ()

    def _keep_store(self) -> None:
        session, store = self._inner._session, self._inner._state.store
        if self._transcript:
            (_, opening), *steps = self._transcript
            parts = [opening, *(f"> {call.json() if call else '(no valid call)'}\n{text}" for call, text in steps)]
            store = store._replace(history=appended(store.history, Transcript(session.now, "\n\n".join(parts))))
        if self._persistence and session.saves_store:
            self._taught = store

    def _fingerprint(self) -> tuple[object, ...]:
        return self._inner._fingerprint(), self._persistence, self._controls, self._taught, self._transcript


def make_chain(**keywords: Any) -> SessionChain:
    if keywords.get("capability") == "lifelong" or keywords.get("family") in ("lifelong", ["lifelong"], ("lifelong",)):
        from past_env.envs.lifelong import LifelongChain

        return LifelongChain(WorkspaceEnv(), **keywords)
    return SessionChain(WorkspaceEnv(), **keywords)


def chosen_families(capability: str | None, family: str | Iterable[str] | None) -> tuple[str, ...]:
    """The families asked for, in the catalogue's order."""
    known = list_families(capability)
    if family is None:
        return tuple(known)
    known += [
        name for name, found in added_families().items() if capability in (None, found.capability) and name not in known
    ]
    names = list(family) if isinstance(family, Iterable) and not isinstance(family, str) else [family]
    for name in names:
        require_known(f"{capability} family" if capability else "family", name, known)
    if not names:
        raise UsageError("The list of families is empty. Leave it out to get them all.")
    return tuple(name for name in known if name in names)


def flag(name: str, value: Any) -> bool:
    """The text "False" would otherwise switch persistence on."""
    if value not in (True, False):
        raise UsageError(f"{name!r} should be True or False, not {quoted(value)}.")
    return bool(value)
