"""Sessions whose request is written out, with a goal stated in patterns: those of world files and added families."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from past_env.core.lazy import lazy
from past_env.core.state import State
from past_env.grading.goal import Goal
from past_env.grading.verdict import Verdict, grade
from past_env.tasks.session_builder import SessionContent
from past_env.tasks.specs import SessionSpec, Setup

Parts = tuple[SessionContent, Setup, Goal]


class WrittenSession(SessionSpec):
    """Its content may be given as a function, so that a reset does not pay for the whole chain."""

    def __init__(
        self,
        role: str,
        parts: Parts | Callable[[], Parts],
        control: str = "",
        needs: tuple[str, ...] = (),
        tags: Mapping[str, Any] = {},
        expected: str = "",
    ) -> None:
        self.role, self.control, self.needs, self.tags = role, control, needs, tags
        self._given, self._expected = parts, expected

    @lazy
    def _parts(self) -> Parts:
        return self._given() if callable(self._given) else self._given

    @property
    def content(self) -> SessionContent:
        return self._parts[0]

    @property
    def setup(self) -> Setup:  # type: ignore[override]
        return self._parts[1]

    @property
    def goal(self) -> Goal:
        return self._parts[2]

    @property
    def solution(self) -> Hashable:
        return self._expected or repr(self.goal.expect)

    def grade(self, state: State) -> Verdict:
        return grade(self.goal, state)


class Sandbox(SessionSpec):
    """A workspace with nothing to do in it, and no verdict."""

    role = "sandbox"

    def __init__(self, content: SessionContent, setup: Setup) -> None:
        self._content, self.setup = content, setup

    @property
    def content(self) -> SessionContent:
        return self._content
