"""HTML as the text that its reader sees."""

import re
from contextlib import suppress
from html.parser import HTMLParser

_LINES = {"div", "li", "tr", "ul", "ol", "dt", "dd", "pre", "section", "article", "header", "footer", "address"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "table", "hr"}
_UNSEEN = ("style", "script", "title")


def text_and_links(html: str) -> tuple[str, list[str]]:
    reader = _Reader()
    with suppress(AssertionError):  # That is how the library gives up on a broken declaration.
        reader.feed(re.sub(r"<!\[(?!CDATA)[^>]*>", "", html))
        reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)), reader.links


class _Reader(HTMLParser):
    def reset(self) -> None:
        super().reset()
        self.pieces: list[str] = []
        self.links: list[str] = []
        self._hidden = self._in_line = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.links += [link.removeprefix("mailto:") for name, link in attrs if (tag, name) == ("a", "href") and link]
        self._hidden = tag in _UNSEEN
        self.pieces.append(" " * (tag in ("td", "th")))
        self._break(tag, tag == "br")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self._break(tag)

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data.replace("\n", " "))
            self._in_line |= bool(data.strip())

    def _break(self, tag: str, always: bool = False) -> None:
        if always or tag in _PARAGRAPHS or (tag in _LINES and self._in_line):
            self.pieces.append("\n")
            self._in_line = False
