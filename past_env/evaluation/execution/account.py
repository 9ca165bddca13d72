"""What an agent reports of a session besides its actions. A fault in such a report never costs it any score."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from past_env.core.errors import quoted

_INPUT, _OUTPUT = ("input_tokens", "prompt_tokens"), ("output_tokens", "completion_tokens")
_DEEPEST_TRACE = 100


class Account(NamedTuple):
    """An agent's `usage`, `warnings` and `trace`, as plain data. A count is None if the agent does not give it."""

    tokens: int | None = None
    warnings: tuple[str, ...] = ()
    trace: dict[str, Any] | None = None
    input_tokens: int | None = None
    """These include the cached ones, as in OpenAI's usage."""
    cached_input_tokens: int | None = None
    output_tokens: int | None = None


def account_of(agent: object) -> Account:
    """Read everything that an agent reports. What cannot be read or stored is left out, with a warning."""
    account, problems = Account(), []
    for name, read in (("usage", _usage), ("warnings", _warnings), ("trace", _trace)):
        try:
            account = account._replace(**read(getattr(agent, name, None)))
        except Exception as error:
            problems.append(f"agent.{name} could not be stored: {type(error).__name__}: {quoted(error, 200)}")
    return account._replace(warnings=(*account.warnings, *problems))


def tokens_of(agent: object) -> int | None:
    """The tokens that an agent has spent so far, if it says so."""
    try:
        return _usage(getattr(agent, "usage", None)).get("tokens")
    except Exception:  # `account_of` names the cause at the end of the session.
        return None


def _usage(usage: Any) -> dict[str, int | None]:
    """`usage` is a number of tokens, or a mapping or object with the fields of a model's usage."""
    if usage is None:
        return {}
    read, written = _count(usage, *_INPUT), _count(usage, *_OUTPUT)
    total = int(usage) if isinstance(usage, Integral) else _count(usage, "total_tokens", "tokens")
    if total is None and (read, written) != (None, None):
        total = (read or 0) + (written or 0)
    details = _field(usage, "input_tokens_details") or _field(usage, "prompt_tokens_details")
    cached = _count(details, "cached_tokens") if details else _count(usage, "cached_input_tokens")
    return {"tokens": total, "input_tokens": read, "cached_input_tokens": cached, "output_tokens": written}


def _field(usage: Any, name: str) -> Any:
    return usage.get(name) if isinstance(usage, Mapping) else getattr(usage, name, None)


def _count(usage: Any, *names: str) -> int | None:
    """The first of these fields that holds a whole number."""
    values = (_field(usage, name) for name in names)
    return next((int(value) for value in values if isinstance(value, Integral)), None)


def _warnings(warnings: object) -> dict[str, tuple[str, ...]]:
    """Repeats are kept, since the summary counts them."""
    texts = map(str, warnings) if isinstance(warnings, list | tuple) else ()
    return {"warnings": tuple([text.encode(errors="backslashreplace").decode() for text in texts])}


def _trace(trace: object) -> dict[str, Any]:
    if not isinstance(trace, Mapping):
        return {}
    plain = to_jsonable_python(dict(trace), fallback=str, inf_nan_mode="null")
    if _depth(plain) > _DEEPEST_TRACE:
        raise ValueError(f"it is more than {_DEEPEST_TRACE} levels deep")
    return {"trace": plain}


def _depth(data: object) -> int:
    if not isinstance(data, dict | list):
        return 0
    return 1 + max(map(_depth, data.values() if isinstance(data, dict) else data), default=0)
