"""Turning the bytes of a user's file into text."""

from collections.abc import Sequence
from typing import Any

from bs4 import UnicodeDammit


def decoded(data: bytes, legacy: str = "cp1252", declared: Sequence[str] = ()) -> str:
    """Decode by the first that fits: a declared encoding, the byte order mark, UTF-8, `legacy`, and Latin-1.

    Latin-1 fits any bytes, so the library never guesses, and a file reads the same on every machine.
    """
    source: Any = data or ""  # The library logs a warning about empty bytes.
    return UnicodeDammit(source, declared, user_encodings=["utf-8", legacy, "latin-1"]).unicode_markup or ""
