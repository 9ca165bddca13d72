"""Sessions whose request is written out, and whose goal is a checklist: those of world files and added families."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from past_env.core.lazy import lazy
from past_env.core.state import State
from past_env.engine.checklist import Checklist
from past_env.engine.grading import Verdict
from past_env.families.scene import Staged
from past_env.families.script import Session, Setup

Content = tuple[Staged, Setup, Checklist]


class WrittenSession(Session):
    """Its content may be given as a function, so that a reset does not pay for the whole chain."""

    def __init__(
        self,
        role: str,
        content: Content | Callable[[], Content],
        control: str = "",
        needs: tuple[str, ...] = (),
        tags: Mapping[str, Any] = {},
        expected: str = "",
    ) -> None:
        self.role, self.control, self.needs, self.tags = role, control, needs, tags
        self._given, self._expected = content, expected

    @lazy
    def _content(self) -> Content:
        return self._given() if callable(self._given) else self._given

    @property
    def staged(self) -> Staged:
        return self._content[0]

    @property
    def setup(self) -> Setup:  # type: ignore[override]
        return self._content[1]

    @property
    def checklist(self) -> Checklist:
        return self._content[2]

    @property
    def solution(self) -> Hashable:
        return self._expected or repr(self.checklist.expect)

    def grade(self, state: State) -> Verdict:
        return self.checklist.grade(state)


class Sandbox(Session):
    """A workspace with nothing to do in it, and no verdict."""

    role = "sandbox"

    def __init__(self, staged: Staged, setup: Setup) -> None:
        self._staged, self.setup = staged, setup

    @property
    def staged(self) -> Staged:
        return self._staged
