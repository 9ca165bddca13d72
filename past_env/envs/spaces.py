"""Spaces for any text and any tool call.

Gymnasium's `Text` rejects characters outside its charset, and comes back as zeros from shared memory.
"""

import multiprocessing
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NoReturn, overload

import numpy as np
from gymnasium import Space, spaces
from gymnasium.vector import utils
from gymnasium.wrappers.utils import create_zero_array

from past_env.apps import TOOLS
from past_env.core.errors import ToolError, UsageError
from past_env.engine.calls import read_arguments, read_name
from past_env.engine.step import LONGEST_OBSERVATION

_WORDS = ("budget", "meeting", "notes", "plan", "Zoë", "会議")
_SAMPLES = {
    "id": ("m1", "m12", "e3", "e20", "n1", "h1"),
    "path": ("/Drafts/Goals.md", "/Drafts/new.md", "/Personal/To do.md"),
    "to": ("me", "#general", "someone@partner.example", "/Drafts/"),
    "channel": ("#general", "#random"),
    "start": ("2026-03-03T10:00", "2026-03-03"),
    "end": ("2026-03-03T11:00", "2026-03-04"),
    "response": ("accept", "decline"),
    "minutes": (1, 15),
}
_LENGTH_BYTES = 4


class TextSpace(Space[str]):
    """Any text of at most `longest` characters."""

    def __init__(self, longest: int = LONGEST_OBSERVATION) -> None:
        super().__init__()
        self.longest = longest

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def contains(self, x: object) -> bool:
        return isinstance(x, str) and len(x) <= self.longest

    def sample(self, mask: None = None, probability: None = None) -> str:
        return " ".join(_one_of(self.np_random, _WORDS) for _ in range(3))[: self.longest]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TextSpace) and other.longest == self.longest

    def __repr__(self) -> str:
        return f"TextSpace({self.longest})"


class CallSpace(Space[Any]):
    """Tool calls, in any shape that `step` reads. It is opaque, so a vector env takes a list of them."""

    any_name = False
    """Set where there are added tools, whose names can change with the seed. Samples are of the built-in ones."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def contains(self, x: object) -> bool:
        try:
            name, arguments = read_name(x)
            read_arguments(arguments)
        except ToolError:
            return False
        return name in TOOLS or self.any_name

    def sample(self, mask: Any = None, probability: None = None) -> dict[str, Any]:
        """A call with arguments of the right types. `mask` is an observation's `tool_mask`."""
        names = [name for index, name in enumerate(TOOLS) if mask is None or mask[index]]
        name = _one_of(self.np_random, names)
        required = TOOLS[name].signature.required
        return {
            "name": name,
            "arguments": {key: _one_of(self.np_random, _SAMPLES.get(key, _WORDS)) for key in required},
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CallSpace)

    def __repr__(self) -> str:
        return "CallSpace()"


def observation_space(added: int = 0) -> spaces.Dict:
    parts: Mapping[str, Space[Any]] = {
        "text": TextSpace(),
        "new_session": spaces.Discrete(2),
        "tool_mask": spaces.MultiBinary(len(TOOLS) + added),
    }
    return spaces.Dict(list(parts.items()))


def _one_of(generator: np.random.Generator, items: Sequence[Any]) -> Any:
    return items[int(generator.integers(len(items)))]


def _empty_text(space: TextSpace) -> str:
    """What `FrameStackObservation` and `DelayObservation` show before there is an observation."""
    return ""


def _refuse_flattening(space: TextSpace, *text: str) -> NoReturn:
    raise UsageError("Text cannot be flattened into an array. Use a -Numeric id, with observation='box' or 'tokens'.")


create_zero_array.register(TextSpace, _empty_text)
for _flattening in (spaces.flatdim, spaces.flatten_space, spaces.flatten):
    _flattening.register(TextSpace, _refuse_flattening)


class _SharedTexts(Sequence[str]):
    """A live view of the workers' texts. `AsyncVectorEnv` asks for it once, and deep-copies it at every step."""

    def __init__(self, space: TextSpace, memory: Any, count: int) -> None:
        self._slots = [_slot(space, memory, index) for index in range(count)]

    def __len__(self) -> int:
        return len(self._slots)

    def __iter__(self) -> Iterator[str]:
        for slot in self._slots:
            length = int.from_bytes(slot[:_LENGTH_BYTES], "little")
            yield str(slot[_LENGTH_BYTES : _LENGTH_BYTES + length], "utf-8")

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        return tuple(self)[index]

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


def _slot_bytes(space: TextSpace) -> int:
    return _LENGTH_BYTES + 4 * space.longest


def _slot(space: TextSpace, memory: Any, index: int) -> memoryview:
    return memoryview(memory).cast("B")[index * _slot_bytes(space) : (index + 1) * _slot_bytes(space)]


@utils.create_shared_memory.register(TextSpace)
def _create(space: TextSpace, n: int = 1, ctx: Any = multiprocessing) -> Any:
    return ctx.RawArray("B", n * _slot_bytes(space))


@utils.write_to_shared_memory.register(TextSpace)
def _write(space: TextSpace, index: int, value: str, shared_memory: Any) -> None:
    data = value.encode()
    _slot(space, shared_memory, index)[: _LENGTH_BYTES + len(data)] = len(data).to_bytes(_LENGTH_BYTES, "little") + data


@utils.read_from_shared_memory.register(TextSpace)
def _read(space: TextSpace, shared_memory: Any, n: int = 1) -> _SharedTexts:
    return _SharedTexts(space, shared_memory, n)
