"""Keeping keys and passwords out of what is stored."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

HIDDEN = "(hidden)"
_SECRET_NAME = re.compile(r"(^|[_-])(api_?key|key|token|secret|password|authorization)$", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/@\s:]*:([^/@\s]+)@")
_SHORTEST = 6


def is_secret(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None


def secrets_in(arguments: Mapping[str, Any]) -> tuple[str, ...]:
    """The values whose names look like those of keys, here and in the environment, and the passwords in URLs."""
    found = [str(value) for values in (arguments, os.environ) for name, value in values.items() if is_secret(name)]
    found += [password for x in arguments.values() if isinstance(x, str) for password in _URL_PASSWORD.findall(x)]
    return tuple([secret for secret in found if len(secret) >= _SHORTEST])


def concealed(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return text


@contextmanager
def concealing(secrets: Iterable[str]) -> Iterator[None]:
    """Keep the secrets out of the message of any error that is raised inside."""
    try:
        yield
    except Exception as error:
        error.args = tuple([concealed(x, secrets) if isinstance(x, str) else x for x in error.args])
        raise
