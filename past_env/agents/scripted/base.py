"""An agent written as a generator, which yields a call and is sent the text that comes back."""

import re
from collections.abc import Generator
from typing import Any, TypeVar

from past_env.agents.protocol import Context, offered
from past_env.apps import TOOLS
from past_env.core.rng import Stream
from past_env.engine.calls import Call, call
from past_env.language import tool_output

T = TypeVar("T")
Play = Generator[Call, str, T]

NOTICES = "\n\nNotification: "
_FAULT = re.compile(r'Error: .* did nothing\. (?:Wait (\d+) min)?|\{"status"')
_ATTEMPTS = 4


class Scripted:
    """The base of the baselines. A subclass writes `session` as a generator, and `act` steps through it."""

    def __init__(self, context: Context) -> None:
        self.stream = Stream("agent", context.seed)
        self._context = context
        self._mask: Any = None
        self._play: Play[None] | None = None

    def session(self, opening: str) -> Play[None]:
        raise NotImplementedError

    def may(self, tool: str) -> bool:
        return bool(self._mask[list(TOOLS).index(tool)])

    def descriptions(self) -> dict[str, str]:
        functions = [tool["function"] for tool in offered(self._context.tools, self._mask)]
        return {function["name"]: function["description"] for function in functions}

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        self._mask = observation["tool_mask"]
        try:
            if self._play is None:
                self._play = self.session(observation["text"])
                return next(self._play).action()
            return self._play.send(observation["text"]).action()
        except StopIteration:
            return call("finish").action()


def call_with_retry(wanted: Call) -> Play[str]:
    """Make a call, and make it again if it runs into a fault."""
    for _ in range(_ATTEMPTS):
        text = yield wanted
        if not (fault := _FAULT.match(text)):
            break
        if fault[1]:
            yield call("wait", minutes=int(fault[1]))
    return text


def all_pages(tool: str, **arguments: Any) -> Play[str]:
    """A whole listing, without its headings. A long text is cut in the middle of a line, and is joined again."""
    whole, page, more = "", 1, True
    while more:
        text = (yield from call_with_retry(call(tool, **arguments, page=page))).partition(NOTICES)[0]
        heading, _, body = text.partition("\n")
        whole += body if heading.startswith("Long text") else f"{body}\n"
        page, more = page + 1, tool_output.has_more(text)
    return whole
