"""The line format that iCalendar and vCard files share, in which a long line is folded into several."""

import quopri
import re

from past_env.core.system.text import decoded

_QUOTED_PRINTABLE = re.compile(r"(?im)^([^:\n]*?);(?:ENCODING=)?QUOTED-PRINTABLE([^:\n]*):((?:.*=\n)*.*)")
_CHARSET = re.compile(r"(?i);CHARSET=([\w-]+)")


def read_lines(data: bytes, encoding: str) -> list[str]:
    """The whole lines of a file."""
    if b"\0" not in data:  # In all but UTF-16, a program may fold a line between the bytes of one letter.
        data = re.sub(rb"\r*\n[ \t]", b"", data.lstrip())
    return unfolded(decoded(data, encoding), encoding)


def unfolded(text: str, encoding: str) -> list[str]:
    """The whole lines of a text, with quoted-printable values decoded. An iPhone ends a line with CR CR LF."""

    def plain(found: re.Match[str]) -> str:
        head = found[1] + found[2]
        value = decoded(quopri.decodestring(found[3].encode()), encoding, _CHARSET.findall(head))
        return _CHARSET.sub("", head) + ":" + r"\n".join(value.splitlines())

    text = re.sub(r"\n[ \t]", "", re.sub(r"\r*\n|\r", "\n", text.strip()))
    return [line.rstrip() for line in _QUOTED_PRINTABLE.sub(plain, text).split("\n") if line.strip()]
