"""What run folders and study folders do alike on disk."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from past_env.core.atomic import explained
from past_env.core.errors import UsageError
from past_env.core.signature import explain

Model = TypeVar("Model", bound=BaseModel)
NOT_JSON = (json.JSONDecodeError, UnicodeDecodeError, RecursionError)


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
