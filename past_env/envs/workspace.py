"""One session in the workspace."""

from functools import lru_cache
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from past_env.apps import TOOLS
from past_env.core import clock
from past_env.core.errors import require_known
from past_env.core.permissions import Grant, Permissions
from past_env.core.records import EMPTY_STORE, Store
from past_env.core.state import State
from past_env.core.terminal import printable
from past_env.engine.grading import grade, grade_idling
from past_env.engine.step import Outcome, notify, step
from past_env.envs.base import BaseEnv, Info, Observation, read_options, whole_number
from past_env.envs.settings import read_settings
from past_env.envs.spaces import CallSpace, observation_space
from past_env.families import everyday_family
from past_env.families.everyday import EVERYDAY_CHORES
from past_env.families.script import Script, Session
from past_env.language import screens


class WorkspaceEnv(BaseEnv[Any]):
    """An episode is one session with one everyday chore. `reset(options={"chore": name})` chooses it."""

    def __init__(self, **keywords: Any) -> None:
        self._settings = read_settings(keywords)
        self.render_mode = self._settings.render_mode
        self.observation_space, self.action_space = observation_space(), CallSpace()
        self._script: Script
        self._index, self._running = 0, False
        self._latest: Outcome | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        chosen = read_options(options, "chore", "variant")
        if "chore" in chosen:
            require_known("chore", chosen["chore"], EVERYDAY_CHORES)
        family, variant = everyday_family(chosen.get("chore")), whole_number("variant", chosen.get("variant", 0))
        return self._begin(self._settings.script(family, self._reseed(seed), variant, controls=False), EMPTY_STORE)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if not self._running:
            raise ResetNeeded("No episode is running. Call reset before the next step.")
        outcome = step(self._latest.state, action)  # type: ignore[union-attr]
        observation, info = self._show(outcome, 0)
        if not outcome.state.over:
            return observation, 0.0, False, False, info
        self._running = False
        session, state = self._session, outcome.state
        verdict = grade(session.goal, state) if state.journal else grade_idling(state)
        info["verdict"] = {"session": self._index, "role": session.role, **verdict._asdict()}
        return observation, verdict.reward, True, False, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        text = printable(self._outcome.text)
        return text if self.render_mode == "ansi" else print(text, end="\n\n")

    # What a chain, and the functions in `handles`, work with

    @property
    def _outcome(self) -> Outcome:
        if self._latest is None:
            raise ResetNeeded("There is no session yet. Call reset first.")
        return self._latest

    @property
    def _state(self) -> State:
        return self._outcome.state

    @property
    def _session(self) -> Session:
        return self._script.sessions[self._index]

    def _begin(self, script: Script, store: Store) -> tuple[Observation, Info]:
        """Open a script's first session."""
        settings, session = self._settings, script.sessions[0]
        state = _fresh(script, session, store, settings.limits_with(script.stores), settings.permissions)
        for event in settings.events:
            state = event.into(state)
        self._script, self._index, self._running = script, 0, True
        return self._show(Outcome(state, _opening(state, session), "", None), new_session=1)

    def _go_on(self, store: Store) -> tuple[Observation, Info]:
        """Open the next session in a new workspace. Only what the experimenter set up carries over."""
        before, _, error, last_call = self._outcome
        self._index, self._running = self._index + 1, True
        waiting = tuple([event for event in before.events if event.injected])
        carried = (before.limits, before.permissions, before.earlier_steps + before.steps, waiting)
        state = _fresh(self._script, self._session, store, *carried)
        text = _opening(state, self._session)
        if state.events:
            state, text = notify(state, text, last_call.name if last_call and not error else "")
        return self._show(Outcome(state, text, error, last_call), new_session=1)

    def _show(self, outcome: Outcome, new_session: int) -> tuple[Observation, Info]:
        self._latest, (state, text, error, _) = outcome, outcome
        if self.render_mode == "human":
            self.render()
        limits, script = state.limits, self._script
        mask = _mask(state.permissions.grants, limits.closed, limits.calls is not None and state.calls >= limits.calls)
        info = {
            "family": script.family,
            "session": self._index,
            "role": script.sessions[self._index].role,
            "now": clock.iso(state.now, state.world.zone),
            "error": error,
        }
        return {"text": text, "new_session": new_session, "tool_mask": mask.copy()}, info

    def _fingerprint(self) -> tuple[object, ...]:
        state = self._state
        rows = {app: getattr(state, app).rows for app in ("mail", "calendar", "files", "chat")}
        return self._script.name, self._script.variant, self._settings.difficulty, self._index, state._replace(**rows)


def _fresh(script: Script, session: Session, store: Store, *carried: Any) -> State:
    """`carried` are the fields of a state from its limits on."""
    now, _, planted, corrections = session.scene.staged
    mail, calendar, files, chat = script.background.tables(now, planted)
    return State(now, 0, 0, mail, calendar, files, chat, store, script.cast.world, *carried, corrections=corrections)  # type: ignore[misc]


def _opening(state: State, session: Session) -> str:
    return screens.opening(state.world.user, state.now, state.world.zone, session.request)


@lru_cache(maxsize=64)
def _mask(grants: tuple[Grant, ...], closed: tuple[str, ...], out_of_calls: bool) -> NDArray[np.int8]:
    permissions, spent = Permissions(grants), ("read", "write") if out_of_calls else ()
    offered = [
        name not in closed and tool.kind not in spent and permissions.offers(name) for name, tool in TOOLS.items()
    ]
    return np.array(offered, dtype=np.int8)
