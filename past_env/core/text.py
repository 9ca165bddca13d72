"""A user's file as text."""

import codecs

_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def decoded(data: bytes, legacy: str = "cp1252") -> str:
    """By its byte order mark, else as UTF-8, else in the legacy encoding."""
    try:
        return data.decode(next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8-sig"))
    except UnicodeDecodeError:
        return data.decode(legacy, errors="replace")
