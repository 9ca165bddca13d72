"""Parsing a mail with the standard library's modern policy, and reading the people in its headers."""

import re
from base64 import b64decode
from collections.abc import Iterator
from email import message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.policy import EmailPolicy
from functools import lru_cache
from typing import Any

from past_env.core.system.text import decoded
from past_env.worlds.importing.names import is_inverted, is_suffix, split_notes
from past_env.worlds.importing.vocabulary import PARTICLES

_MEANT_BY_LABEL = {
    **dict.fromkeys(("iso-8859-1", "latin1", "windows-1252"), ("utf-8", "cp1252")),
    **dict.fromkeys(("gb2312", "gbk"), ("gb18030",)),
    **dict.fromkeys(("euc-kr", "ks_c_5601-1987"), ("cp949",)),
}
"""The encodings that mail programs really use when they write these labels."""
_TYPED_HEADERS = ("content-type", "content-disposition", "content-transfer-encoding")
_AS_TYPED = HeaderRegistry()
_AS_TEXT = HeaderRegistry(use_default_map=False)

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_ENCODED_WORD = r"=\?[\w*-]+\?[bqBQ]\?[^?]*\?="
_MAILBOX = re.compile(rf"((?:{_QUOTED}|{_ENCODED_WORD}|<[^<>]*>|\([^()]*\)|[^,;])+)([,;]?)")
_GROUP_NAME = re.compile(r'^(?!mailto:|EX:|SMTP:)[^"<>@(\[:]*:(?!//)', re.IGNORECASE)
_ADDRESS = re.compile(r"<([^<>]*)>(?=[^<>]*$)")
_BARE_ADDRESS = re.compile(r'(?<![^\s"(\[<])[^\s"()\[\]<>@]+@[^\s"()\[\]<>]+')
_EXCHANGE_PATH = re.compile(r"(?i)(EX:)?/O=.*")


class _Policy(EmailPolicy):  # type: ignore[type-arg,unused-ignore]
    """The modern policy, with headers in the user's `--encoding` where they are neither ASCII nor UTF-8."""

    legacy_encoding = "cp1252"

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        if not value.isascii():
            value = decoded(value.encode("utf-8", "surrogateescape"), self.legacy_encoding)
        return name, re.sub(r"[\r\n]", "", value).strip()

    def header_fetch_parse(self, name: str, value: str) -> Any:
        return _parsed_header(name.lower(), value)


@lru_cache(maxsize=256)
def _parsed_header(name: str, value: str) -> Any:
    """A header as the library parses it. It is cached, since the library asks for Content-Type many times a mail."""
    value = re.sub(r"(?<==\?)[\w-]+(?=\?)", lambda label: _encodings(label[0])[-1], value)
    return (_AS_TYPED if name in _TYPED_HEADERS else _AS_TEXT)(name, value)


def parse_mail(data: bytes, encoding: str) -> EmailMessage:
    policy: Any = _Policy()
    return message_from_bytes(data, EmailMessage, policy=policy.clone(legacy_encoding=encoding))


def children(part: EmailMessage) -> list[EmailMessage]:
    return part.get_payload() if part.is_multipart() else []  # type: ignore[return-value]


def attached_mails(part: EmailMessage, encoding: str) -> Iterator[EmailMessage]:
    """The mails in a message/* part. The standard forbids base64 there, so the library leaves it encoded."""
    for mail in children(part):
        if str(part.get("content-transfer-encoding", "")).lower() == "base64" and not mail.keys():
            yield parse_mail(b64decode(str(mail.get_payload()) + "=="), encoding)
        else:
            yield mail


def part_text(part: EmailMessage, encoding: str) -> str:
    """The content of a part that is text."""
    data = part.get_payload(decode=True)
    return decoded(data if isinstance(data, bytes) else b"", encoding, _encodings(part.get_content_charset("utf-8")))


def _encodings(label: str) -> tuple[str, ...]:
    return _MEANT_BY_LABEL.get(label.lower(), (label,))


def header_text(value: str) -> str:
    """Part of a header, with its encoded words (`=?utf-8?q?...?=`) decoded."""
    return str(_parsed_header("comments", value)) if "=?" in value else value


def people_in(message: EmailMessage, header: str) -> list[tuple[str, str]]:
    """The (name, address) of everyone in a header such as `to`."""
    values = [value for name, value in message.raw_items() if name.lower() == header]
    return [person for value in values for person in split_people(value, is_sender=header == "from")]


def split_people(value: str, is_sender: bool = False) -> Iterator[tuple[str, str]]:
    """The (name, address) of everyone in a header's value. The address is empty for someone who has none.

    The library's address parser drops names from what mail programs really write: Outlook's semicolons, the unquoted
    `Voss, Henrike <hv@...>`, `Ilka Brandt [EXT] <ib@...>` and `ib@... (Ilka Brandt)`.
    """
    pending = ""
    for text, separator in _MAILBOX.findall(value):
        name, address = _name_and_address(_GROUP_NAME.sub("", text.strip()))
        if pending and name and (is_sender or _is_one_name(pending, name)):
            name = f"{pending}, {name}"
        elif pending:
            yield pending, ""
        pending = ""
        if name and not address and separator == ",":
            pending = name
        elif name or address:
            yield name, address
    if pending:
        yield pending, ""


def _name_and_address(text: str) -> tuple[str, str]:
    if found := _ADDRESS.search(text) or _BARE_ADDRESS.search(text):
        address = found[0].strip("<> ")
        name = text[: found.start()].strip() or text[found.end() :].strip().removeprefix("(").removesuffix(")")
    else:
        address = text.strip() if _EXCHANGE_PATH.match(text.strip()) else ""
        name = text
    name = header_text(re.sub(r'\\(.)|"', r"\1", name)).strip()
    return _EXCHANGE_PATH.sub("", name), address


def _is_one_name(before: str, after: str) -> bool:
    """Whether an unquoted comma stands within one person's name, and not between two people."""
    rest = split_notes(after)[0]
    if before.islower() and before.split()[0] not in PARTICLES and not rest.islower():
        return False  # A local user with no domain, such as root.
    two_full_names = " " in before and " " in rest and before.split()[0].lower() not in PARTICLES
    return is_suffix(rest) or not two_full_names or not is_inverted(before, rest)
