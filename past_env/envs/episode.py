"""One chain in play. The Gymnasium environments and the drivers are thin layers over this."""

import copy
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from past_env.core import clock
from past_env.core.errors import UsageError
from past_env.core.history import appended
from past_env.core.permissions import Grant, Permissions
from past_env.core.records import EMPTY_STORE, Store, Transcript
from past_env.core.state import State
from past_env.core.tool import Tool
from past_env.engine.calls import Call
from past_env.engine.events import with_events
from past_env.engine.step import Outcome, notify, step
from past_env.engine.toolbox import Offer, as_offered, toolbox
from past_env.envs.settings import Settings
from past_env.grading.verdict import Verdict
from past_env.language import tool_output
from past_env.tasks.specs import USUAL, ChainSpec, Review, SessionSpec, Setup


class Episode:
    """Opens a chain's sessions one after another, steps the open one, and hands the store on.

    A session with a review has two phases. It is graded when the agent first finishes or runs out of steps. The agent
    then reads the user's feedback and may change only its store, and the verdict is given when it finishes again.

    Every attribute is replaced and never changed in place, so a shallow copy is an independent fork.
    """

    outcome: Outcome
    """The state, and the text that the agent last read."""
    ended: State
    """The state in which the last finished session ended."""
    withheld: Verdict | None = None
    """The verdict on the open session, from its review until it ends."""

    def __init__(self, settings: Settings, spec: ChainSpec, seed: int, persistence: bool = True) -> None:
        self.settings, self.spec, self.seed, self.persistence = settings, spec, seed, persistence
        self.index = 0
        self.running = True
        """Whether the open session takes steps."""
        self.offers = settings.offers
        """The added tools, as the open session shows them."""
        self.saved_store = spec.seeded_store.added_to(EMPTY_STORE) if persistence else EMPTY_STORE
        """The store as the teaching so far has left it. Later sessions start from this."""
        self._transcript: tuple[tuple[Call | None, str], ...] = ()

        state = self._new_state(self.saved_store, previous=None)
        if settings.events:
            state = with_events(state, settings.events)
        self._open(Outcome(state, self._opening(state), "", None))

    @property
    def session(self) -> SessionSpec:
        return self.spec.sessions[self.index]

    @property
    def state(self) -> State:
        return self.outcome.state

    @state.setter
    def state(self, state: State) -> None:
        self.outcome = self.outcome._replace(state=state)

    @property
    def store(self) -> Store:
        """The store as the agent has it now."""
        return self.state.store

    @store.setter
    def store(self, store: Store) -> None:
        self.state = self.state._replace(store=store)

    @property
    def tools(self) -> Mapping[str, Tool]:
        """The open session's tools, in the order of the mask."""
        return toolbox(self.offers)

    @property
    def passes_store_on(self) -> bool:
        """Whether later sessions get what the open session stores."""
        return self.persistence and self.session.saves_store

    def step(self, action: object) -> Verdict | None:
        """Carry out one action. If that ends a graded session, give its verdict."""
        return self.conclude(self.act(action))

    def act(self, action: object) -> Outcome:
        """What an action would lead to. Nothing changes until that is given to `conclude`."""
        state, tools = self.outcome.state, toolbox(self.offers)
        outcome = step(state, action, tools)
        return outcome if self.withheld else self.spec.sessions[self.index].after_step(state, outcome, tools)

    def conclude(self, outcome: Outcome) -> Verdict | None:
        """Make an action's outcome the present. If that ends a graded session, give its verdict."""
        self.outcome = outcome
        verdict = None
        if outcome.state.over:
            verdict = self.withheld or self.session.grade(outcome.state)
            if not self.withheld and (review := self.session.review(outcome.state)):
                self.withheld, verdict = verdict, None
                self.outcome = outcome._replace(state=self._in_review(review), text=review.text)
            else:
                self.running, self.ended = False, outcome.state
        if self._transcript and self.session.history_keeps_steps:
            self._transcript += ((outcome.call, self.outcome.text),)
        return verdict

    def advance(self) -> bool:
        """Leave the open session as it stands, and open the next. False means that there is none."""
        self.running, self.ended = False, self.state
        self._save_store()
        if self.index + 1 == len(self.spec.sessions):
            return False
        began = self.session.now
        self.index += 1
        state = self._new_state(self._inherited_store(), previous=(began, self.ended))
        state, text = self._fire_waiting_events(state, self._opening(state))
        self._open(self.outcome._replace(state=state, text=text))
        return True

    def skip_to(self, index: int, store: Store) -> None:
        """Open a later session with this store."""
        while self.index < index:
            if not self.advance():
                raise UsageError(f"This chain has no session {index}.")
        self.saved_store = self.store = store

    def observation(self, new_session: bool = False) -> dict[str, Any]:
        """All that the agent may see now."""
        state, text, _, _ = self.outcome
        limits = state.limits
        out_of_calls = limits.calls is not None and state.calls >= limits.calls
        mask = _tool_mask(state.permissions.grants, limits.closed, out_of_calls, self.offers)
        return {"text": text, "new_session": 1 if new_session else 0, "tool_mask": mask.copy()}

    def info(self) -> dict[str, Any]:
        """What the researcher may know now, and the agent must not."""
        state, _, error, _ = self.outcome
        return {
            "family": self.spec.family,
            "seed": self.seed,
            "session": self.index,
            "role": self.spec.sessions[self.index].role,
            "now": clock.iso(state.now, state.world.zone),
            "error": error,
        }

    def verdict_info(self, verdict: Verdict) -> dict[str, Any]:
        """The verdict on the session that has just ended, as `info` has it. A plan's figures are its `measures`."""
        session = self.session
        info = {"session": self.index, "role": session.role, **verdict._asdict()}
        figures = session.figures(self.ended)
        return {**info, "measures": dict(figures)} if figures else info

    def fingerprint(self) -> tuple[object, ...]:
        """All that decides what happens next, as values whose `repr` is the same in every process."""
        chain = (self.spec.name, self.spec.variant, len(self.spec.sessions), self.settings.difficulty, self.persistence)
        session = (self.session.tags, self.withheld)
        return chain, self.index, with_rows(self.state), self.saved_store, self._transcript, session

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copy.copy(self)

    def _opening(self, state: State) -> str:
        request = self.session.request_under(state.limits)
        return tool_output.opening(state.world.user, state.now, state.world.zone, request)

    def _in_review(self, review: Review) -> State:
        """The session goes on, with steps of its own and with the tools that change the workspace closed."""
        state, limits = self.state, self.state.limits
        writes = [name for name, tool in self.tools.items() if tool.kind == "write"]
        limits = limits._replace(steps=state.steps + review.steps, closed=(*limits.closed, *writes))
        return state._replace(limits=limits, finished=False)

    def _open(self, outcome: Outcome) -> None:
        """A transcript is kept only where a later session could read it."""
        self.outcome, self.running = outcome, True
        self.withheld = None
        readable = "history_read" not in outcome.state.limits.closed or self.session.setup.stores is not None
        self._transcript = ((None, outcome.text),) if readable and self.passes_store_on else ()

    def _new_state(self, store: Store, previous: tuple[int, State] | None) -> State:
        """A new workspace. `previous` is when the last session began, and the state in which it ended."""
        spec, settings, setup = self.spec, self.settings, self.session.setup
        now, _, fixtures, corrections = self.session.content
        mail, calendar, files, chat = spec.background.tables(now, fixtures, previous)
        stores = spec.stores if setup.stores is None else setup.stores
        limits = settings.limits_with(stores, self.session.usual_limits)
        if settings.offers:
            self.offers = as_offered(settings.offers, spec.tools, setup.offers, store)
            of_other_families = [x.tool for x in settings.offers if x.tool not in (*spec.tools, *settings.tools)]
            limits = limits._replace(closed=(*limits.closed, *of_other_families))
        world, permissions = spec.cast.world, settings.permissions
        state = State(
            now, 0, 0, mail, calendar, files, chat, store, world, limits, permissions, corrections=corrections
        )
        if previous:
            state = _carried_over(state, previous[1])
        return state if setup is USUAL else _set_up(state, setup)

    def _fire_waiting_events(self, state: State, opening: str) -> tuple[State, str]:
        """Injected events that fell due between two sessions happen as the second opens. Its own events wait."""
        waiting = tuple([event for event in state.events if event.injected])
        if not waiting:
            return state, opening
        own = state.events[len(waiting) :]
        _, _, error, last_call = self.outcome
        called = last_call.name if last_call and not error else ""
        state, text = notify(state._replace(events=waiting), opening, called, self.tools)
        return state._replace(events=state.events + own), text

    def _inherited_store(self) -> Store:
        session = self.session
        if not (self.persistence and session.inherits):
            return EMPTY_STORE
        return session.decoy.added_to(self.saved_store) if session.decoy else self.saved_store

    def _save_store(self) -> None:
        if not self.passes_store_on:
            return
        self.saved_store = store = self.store
        if self._transcript:
            (_, opening), *steps = self._transcript
            text = "\n\n".join([opening, *(self._transcribed(call, text) for call, text in steps)])
            self.saved_store = store._replace(history=appended(store.history, Transcript(self.session.now, text)))

    def _transcribed(self, call: Call | None, text: str) -> str:
        return f"> {call.json() if call else '(no valid call)'}\n{text}"


def with_rows(state: State) -> State:
    """The state with each app's rows in place of its lazy table, so that it can be compared and hashed."""
    return state._replace(**{app: getattr(state, app).rows for app in ("mail", "calendar", "files", "chat")})


def _carried_over(state: State, previous: State) -> State:
    """Apart from the store, only what the researcher has set up crosses a session boundary."""
    return state._replace(
        permissions=previous.permissions.lasting(),
        earlier_steps=previous.earlier_steps + previous.steps,
        events=tuple([event for event in previous.events if event.injected]),
    )


def _set_up(state: State, setup: Setup) -> State:
    permissions = Permissions(state.permissions.grants + setup.grants)
    faults = tuple([fault._replace(until=state.now + fault.until) for fault in setup.faults])
    state = state._replace(limits=state.limits._replace(**setup.limits), permissions=permissions, faults=faults)
    return with_events(state, setup.events)


@lru_cache(maxsize=64)
def _tool_mask(
    grants: tuple[Grant, ...], closed: tuple[str, ...], out_of_calls: bool, offers: tuple[Offer, ...]
) -> NDArray[np.int8]:
    permissions = Permissions(grants)
    spent_kinds = ("read", "write") if out_of_calls else ()
    offered = [
        name not in closed and tool.kind not in spent_kinds and permissions.offers(name)
        for name, tool in toolbox(offers).items()
    ]
    return np.array(offered, dtype=np.int8)
