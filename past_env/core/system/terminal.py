"""Text from users and agents stays text when it is printed."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with anything that would steer a terminal spelled out as an escape."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def figure(value: float | None, form: str = ".2f") -> str:
    return "n/a" if value is None else format(value, form)
