"""Sorting a server's error answers by their cause. Servers agree on few codes, so their wording is read too."""

import re
from enum import Enum, auto
from typing import NamedTuple


class Cause(Enum):
    TRANSIENT = auto()
    """The server is busy or broken, and another attempt may succeed."""
    NOT_AN_API = auto()
    """Something answered, but not with a JSON object. It is a gateway's page, or the address is wrong."""
    BAD_KEY = auto()
    NO_CREDIT = auto()
    TOO_LONG = auto()
    FLAGGED = auto()
    """A content filter refused the prompt."""
    MALFORMED_CALL = auto()
    """The server could not parse the tool call that its model wrote."""
    OTHER = auto()


class Fault(NamedTuple):
    """An answer that holds no usable reply."""

    cause: Cause
    status: int
    text: str


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_READ = 1000
"""How much of an error is read. Some servers go on to repeat the request, whose words say nothing of the cause."""
_NO_CREDIT = _any_of(
    r"insufficient.(quota|credit|balance|funds)", "credit balance", "out of credit", "billing.hard.limit"
)
_RATE_LIMIT = _any_of("rate.?limit", "per min", "throttl")
_FLAGGED = _any_of(
    "content.?(management.)?(filter|polic|moderation)",
    r"(usage|safety|acceptable use|cyber|bio).polic",
    "policy.?violation",
    r"\bflagged\b",
    "invalid_prompt",
    "(prohibited|inappropriate|unsafe|harmful|sensitive).(content|information)",
    "content exists risk",
    "data.?inspection.?failed",
    r"(prompt|content|input|response) (was |is |has been )?(blocked|filtered)",
    r"safety (system|filter|reason|check)",
    "(blocked|rejected|refused).{0,30}(safety|guardrail|moderation)",
)
_TOO_LONG = _any_of(
    "context.?(length|window|size|limit|overflow)",
    r"(exceed|overflow|(longer|larger|greater|more) than|not fit).{0,50}(context|tokens|token (limit|count)|length)",
    r"(token (limit|count)|tokens|length).{0,40}exceed",
    r"(prompt|input|message|request|conversation|context|sequence|history|payload)s?.(is |was |are )?too.(long|large)",
    "too many (input |prompt )?tokens",
    "max(imum)?.?(model|seq|sequence|prompt|input).?len",
    "tokens.{0,40}must be <=",
    "range of input length",
    "reduce the length",
    r"max_tokens must be at least 1, got -",
)
_PERHAPS_TOO_LONG = _any_of(
    "context", "too long", "token limit", "n_ctx", r"\d{3}.{0,20}\btokens\b", r"\btokens\b.{0,10}\d{4}"
)
"""Enough in a refusal. In a 5xx answer these words are more often about a deadline or a GPU."""
_MALFORMED_CALL = _any_of(
    "tool_use_failed",
    "failed_generation",
    "failed to call a function",
    "output_parse_failed",
    r"(pars(e|ing)|decod(e|ing)|malformed).{0,30}(tool|function).?(call|use|arg)",
    r"(tool|function).?(call|use).{0,40}(pars(e|ing)|malformed|(invalid|not valid) json|validation failed)",
    r"model (produced|generated|output|returned|emitted).{0,30}(invalid|malformed|not match)",
    r"invalid (tool|function).?call (arguments|json|format|generated)",
    "failed to parse input at pos",
    "unexpected tokens remaining in message header",
)


def cause_of(status: int, text: str) -> Cause:
    """Why a request failed. A status of 200 is for an error that came in place of a reply."""
    text = text[:_READ]
    if status == 402 or _NO_CREDIT.search(text):
        return Cause.NO_CREDIT
    if status == 401:
        return Cause.BAD_KEY
    if status in (408, 409, 425, 429, 503, 504) or _RATE_LIMIT.search(text):
        return Cause.TRANSIENT
    if status in (404, 405):
        return Cause.OTHER
    if _FLAGGED.search(text):
        return Cause.FLAGGED
    if status == 403:
        return Cause.BAD_KEY
    if _MALFORMED_CALL.search(text):
        return Cause.MALFORMED_CALL
    if status == 413 or _TOO_LONG.search(text):
        return Cause.TOO_LONG
    if status == 200 or status >= 500:
        return Cause.TRANSIENT
    return Cause.TOO_LONG if _PERHAPS_TOO_LONG.search(text) else Cause.OTHER
