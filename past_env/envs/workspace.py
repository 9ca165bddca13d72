"""One session in the workspace."""

from functools import lru_cache
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from past_env.core import clock
from past_env.core.errors import UsageError, require_known
from past_env.core.permissions import Grant, Permissions
from past_env.core.records import EMPTY_STORE, Store
from past_env.core.state import State
from past_env.core.terminal import printable
from past_env.engine.step import Outcome, notify, step
from past_env.engine.toolbox import Offer, as_offered, toolbox
from past_env.envs.base import BaseEnv, Info, Observation, read_options, whole_number
from past_env.envs.settings import Settings, read_settings
from past_env.envs.spaces import CallSpace, observation_space
from past_env.families import everyday_family
from past_env.families.everyday import EVERYDAY_CHORES
from past_env.language import tool_output
from past_env.tasks.specs import USUAL, ChainSpec, SessionSpec, Setup


class WorkspaceEnv(BaseEnv[Any]):
    """An episode is one session with one everyday chore. `reset(options={"chore": name})` chooses it.

    With a `world`, it is that file's first session, or an open sandbox if it has none.
    """

    def __init__(self, **keywords: Any) -> None:
        self._spec: ChainSpec
        self._running: bool
        self._equip(read_settings(keywords))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        chosen = read_options(options, "chore", "variant")
        if "chore" in chosen:
            require_known("chore", chosen["chore"], EVERYDAY_CHORES)
        family, variant = everyday_family(chosen.get("chore")), whole_number("variant", chosen.get("variant", 0))
        if world := self._settings.world:
            if "chore" in chosen:
                raise UsageError("A world file has its own requests, so it takes no chore.")
            family = world.family
        spec = self._settings.spec(family, self._reseed(seed), variant, controls=False)
        return self._begin(spec, spec.seeded_store.added_to(EMPTY_STORE))

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if not self._running:
            raise ResetNeeded("No episode is running. Call reset before the next step.")
        outcome = step(self._latest.state, action, toolbox(self._offers))  # type: ignore[union-attr]
        observation, info = self._show(outcome, 0)
        if not outcome.state.over:
            return observation, 0.0, False, False, info
        self._running = False
        session = self._session
        if (verdict := session.grade(outcome.state)) is None:
            return observation, 0.0, True, False, info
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
    def _session(self) -> SessionSpec:
        return self._spec.sessions[self._index]

    def _equip(self, settings: Settings, added: tuple[str, ...] = ()) -> None:
        """`added` are the tools of a chain's families. Each has a place in the mask, and is open in its own family."""
        self._settings, self.render_mode = settings, settings.render_mode
        self._offers = self._added = tuple(map(Offer, dict.fromkeys((*settings.tools, *added))))
        self.observation_space, self.action_space = observation_space(len(self._added)), CallSpace()
        self.action_space.any_name = bool(self._added)
        self._index, self._running = 0, False
        self._latest: Outcome | None = None

    def _begin(self, spec: ChainSpec, store: Store) -> tuple[Observation, Info]:
        """Open a script's first session."""
        self._spec, self._index = spec, 0
        state = self._fresh(store, None, self._settings.permissions)
        for event in self._settings.events:
            state = event.into(state)
        return self._show(Outcome(state, _opening(state, self._session), "", None), new_session=1)

    def _go_on(self, store: Store) -> tuple[Observation, Info]:
        """Open the next session in a new workspace. Only what the experimenter set up carries over."""
        (before, _, error, last_call), began = self._outcome, self._session.now
        self._index += 1
        waiting = tuple([event for event in before.events if event.injected])
        carried = (before.permissions.lasting(), before.earlier_steps + before.steps, waiting)
        state = self._fresh(store, (began, before), *carried)
        text = _opening(state, self._session)
        if waiting:
            own, called = state.events[len(waiting) :], last_call.name if last_call and not error else ""
            state, text = notify(state._replace(events=waiting), text, called, toolbox(self._offers))
            state = state._replace(events=state.events + own)
        return self._show(Outcome(state, text, error, last_call), new_session=1)

    def _fresh(self, store: Store, before: tuple[int, State] | None, *carried: Any) -> State:
        """`carried` are the fields of a state from its permissions on."""
        spec, session, self._running = self._spec, self._session, True
        (now, _, fixtures, corrections), setup = session.content, session.setup
        mail, calendar, files, chat = spec.background.tables(now, fixtures, before)
        limits = self._settings.limits_with(spec.stores if setup.stores is None else setup.stores)
        if self._added:
            self._offers = as_offered(self._added, spec.tools, setup.offers, store)
            others = [offer.tool for offer in self._added if offer.tool not in (*spec.tools, *self._settings.tools)]
            limits = limits._replace(closed=(*limits.closed, *others))
        world = spec.cast.world
        state = State(now, 0, 0, mail, calendar, files, chat, store, world, limits, *carried, corrections=corrections)  # type: ignore[misc]
        return state if setup is USUAL else _set_up(state, setup)

    def _show(self, outcome: Outcome, new_session: int) -> tuple[Observation, Info]:
        self._latest, (state, text, error, _) = outcome, outcome
        if self.render_mode == "human":
            self.render()
        limits, spec = state.limits, self._spec
        spent = limits.calls is not None and state.calls >= limits.calls
        mask = _mask(state.permissions.grants, limits.closed, spent, self._offers)
        info = {
            "family": spec.family,
            "session": self._index,
            "role": spec.sessions[self._index].role,
            "now": clock.iso(state.now, state.world.zone),
            "error": error,
        }
        return {"text": text, "new_session": new_session, "tool_mask": mask.copy()}, info

    def _fingerprint(self) -> tuple[object, ...]:
        state = self._state
        rows = {app: getattr(state, app).rows for app in ("mail", "calendar", "files", "chat")}
        return self._spec.name, self._spec.variant, self._settings.difficulty, self._index, state._replace(**rows)


def _set_up(state: State, setup: Setup) -> State:
    permissions = Permissions(state.permissions.grants + setup.grants)
    faults = tuple([fault._replace(until=state.now + fault.until) for fault in setup.faults])
    state = state._replace(limits=state.limits._replace(**setup.limits), permissions=permissions, faults=faults)
    for event in setup.events:
        state = event.into(state)
    return state


def _opening(state: State, session: SessionSpec) -> str:
    return tool_output.opening(state.world.user, state.now, state.world.zone, session.request)


@lru_cache(maxsize=64)
def _mask(
    grants: tuple[Grant, ...], closed: tuple[str, ...], out_of_calls: bool, offers: tuple[Offer, ...]
) -> NDArray[np.int8]:
    permissions, spent = Permissions(grants), ("read", "write") if out_of_calls else ()
    offered = [
        name not in closed and tool.kind not in spent and permissions.offers(name)
        for name, tool in toolbox(offers).items()
    ]
    return np.array(offered, dtype=np.int8)
