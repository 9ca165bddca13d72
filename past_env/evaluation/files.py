"""What run folders and study folders do alike on disk."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from past_env.baselines.protocol import Unavailable
from past_env.core.errors import UsageError
from past_env.core.signature import explain
from past_env.evaluation.guard import is_full_disk

Model = TypeVar("Model", bound=BaseModel)
NOT_JSON = (json.JSONDecodeError, UnicodeDecodeError, RecursionError)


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
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other commands out of it."""
    with ExitStack() as stack:
        with explained(folder, "write to"):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / "run.lock", timeout=0))
            except Timeout:
                busy = f"Another command is running in {folder}. Wait for it, or use another folder."
                raise UsageError(busy) from None
        yield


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


def read_header(model: type[Model], path: Path, newest: int) -> Model:
    try:
        with explained(path.parent, "read"):
            data = json.loads(path.read_bytes())
    except NOT_JSON:
        raise UsageError(f"{path} is not JSON.") from None
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > newest:
        raise UsageError(f"{path} is in a newer format. Upgrade past-env to open it.")
    return validated(model, data, str(path))


def validated(model: type[Model], data: object, where: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{where}: {explain(error, ())}") from None


def unshared(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """The settings that differ, with the value in each."""
    pairs = {name: (first.get(name), second.get(name)) for name in {**first, **second}}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def require_vacant(folder: Path, header: str, names: tuple[str, ...]) -> None:
    for name in names:
        if (folder / name).exists():
            raise UsageError(
                f"{folder} holds a {name} but no {header}, and it would be overwritten. Use another folder."
            )
