"""Check that a built docs site loads nothing from outside hosts, and has every file that it links to.

python scripts/check_site.py site
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

REFERENCE = re.compile(r'<(\w+)\b[^<>]*?\s(?:href|src)="([^"]*)"')
OUTSIDE_STYLE = re.compile(r"""(?:url\(|@import)\s*["']?(?:https?:)?//""")


def faults(site: Path) -> Iterator[str]:
    if not (site / "index.html").exists():
        yield f"{site} has no index.html."
    for page in site.rglob("*.html"):
        for tag, address in REFERENCE.findall(page.read_text("utf-8")):
            url = urlsplit(address)
            if url.netloc and tag != "a":
                yield f"{page} loads {address}."
            elif not (url.netloc or url.scheme or (page.parent / unquote(url.path)).exists()):
                yield f"{page} links to {address}, which is missing."
    for path in (*site.rglob("*.css"), *site.rglob("*.html")):
        if OUTSIDE_STYLE.search(path.read_text("utf-8")):
            yield f"{path} has a style that loads from an outside host."


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
