"""Writing a file so that a failure leaves the old one whole, and says what went wrong."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from past_env.core.errors import Unavailable, UsageError, is_full_disk


@contextmanager
def explained(folder: Path, doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot {doing} {folder}: {error.strerror}."
        if is_full_disk(error):
            raise Unavailable(f"{message} The chains so far are kept. Make room, and run the command again.") from None
        raise UsageError(message) from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """A text file that takes the place of the old one only once it is whole."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the name of a file.")
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with explained(path.parent, "write to"):
        try:
            with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_json(path: Path, data: object) -> None:
    with replacing(path) as file:
        print(json.dumps(data, indent=2), file=file)
