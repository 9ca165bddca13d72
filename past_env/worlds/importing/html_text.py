"""HTML as the text that its reader sees, through inscriptis."""

import re
from html import unescape

from inscriptis import get_text
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.model.config import ParserConfig
from inscriptis.model.html_element import HtmlElement

from past_env.worlds.importing.records import ImportedRecords

_STRUCK_OUT = dict.fromkeys(("del", "s", "strike"), HtmlElement(prefix="~~", suffix="~~"))
"""Unmarked, a date that was struck out would read as one that holds."""
_CONFIG = ParserConfig(css=CSS_PROFILES["strict"] | _STRUCK_OUT)
_LINK = re.compile(r"""(?i)<a\s[^<>]*?href=["']?(?:mailto:)?([^"'\s<>]+)""")
_TAG = re.compile(r"(?i)</(a|b|i|u|p|div|span|li|[ou]l|td|h\d|em|strong|font|pre|html[\w-]*)>|<(br|p|li) ?/?>")
_LINE_TAG = re.compile(r"(?i)<(br|p|div|tr|pre)\b")


def html_to_text(html: str, records: ImportedRecords) -> str:
    """The text of an HTML document. If the address of a link is lost, that is counted."""
    lines = [line.rstrip() for line in get_text(html, _CONFIG).split("\n")]
    # Newsletters are laid out as tables, whose cells are padded to the width of their longest paragraph.
    text = re.sub(r"\n{3,}", "\n\n", re.sub(" {60,}", "  ", "\n".join(lines)))
    if any(unescape(link) not in text for link in _LINK.findall(html)):
        records.change("HTML texts with links, of which only the words are kept")
    return text


def without_html(text: str, records: ImportedRecords) -> str:
    """Text that may or may not be HTML, such as an event's description. Google mixes tags with plain line ends."""
    if not _TAG.search(text):
        return text
    return html_to_text(text if _LINE_TAG.search(text) else text.replace("\n", "<br>"), records)
