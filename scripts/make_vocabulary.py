"""Add the words of the editions' grammars that the token view's list lacks, at the end of that list."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from past_env.envs.numeric.tokenizer import split
from past_env.language.editions import EDITIONS
from past_env.language.grammar import load_grammar

PACKAGE = Path(__file__).parent.parent / "past_env"
WORDS = PACKAGE / "envs/numeric/words.txt"


def texts(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from texts(item)


def missing() -> list[str]:
    words: set[str] = set()
    for edition in EDITIONS.values():
        for path in (PACKAGE / "language/grammar" / edition.grammar).glob("*.toml"):
            words.update(word for text in texts(load_grammar(edition.grammar)[path.stem]) for word in split(text))
    return sorted({word for word in words if "_" not in word} - {*WORDS.read_text("utf-8").split()})


if __name__ == "__main__":
    added = missing()
    with WORDS.open("a", encoding="utf-8") as listed:
        listed.writelines(f"{word}\n" for word in added)
    print(f"Added {len(added)} words.")
