"""What run, study and play folders share: their paths, their locks, and reading and comparing their headers."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from past_env.core.errors import UsageError, quoted
from past_env.core.signature import explain
from past_env.core.system.atomic import explained

Model = TypeVar("Model", bound=BaseModel)
NOT_JSON = (ValueError, RecursionError)
SUMMARY = "summary.json"
REPORT = "report.html"


def usable_path(given: str | PathLike[str]) -> Path:
    """A path that a user has given, with `~` expanded. One that the system cannot look up is refused."""
    try:
        path = Path(given).expanduser()
        with suppress(FileNotFoundError):
            path.stat()
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise UsageError(f"The path {quoted(given)} cannot be used: {cause}.") from None
    return path


def holds(folder: Path, name: str) -> bool:
    """Whether the folder has an entry of this name."""
    with explained(folder, "read"), suppress(FileNotFoundError, NotADirectoryError):
        (folder / name).stat()
        return True
    return False


@contextmanager
def locked(folder: Path, lock: str = "run.lock", wait: float = 0) -> Iterator[None]:
    """Make the folder if need be, and keep other commands out of it. Wait so many seconds for one that is in it."""
    with ExitStack() as stack:
        with explained(folder, "write to"):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / lock, timeout=wait))
            except Timeout:
                busy = f"Another command is running in {folder}. Wait for it, or use another folder."
                raise UsageError(busy) from None
        yield


def read_header(model: type[Model], path: Path, newest_format: int) -> Model:
    with explained(path, "read"):
        text = path.read_bytes()
    try:
        data = json.loads(text)
    except NOT_JSON:
        raise UsageError(f"{path} is not JSON.") from None
    require_format(data, path, newest_format)
    return validated(model, data, str(path))


def require_format(header: object, path: Path, newest_format: int) -> None:
    if isinstance(header, dict) and isinstance(header.get("format"), int) and header["format"] > newest_format:
        raise UsageError(f"{path} is in a newer format. Upgrade past-env to open it.")


def validated(model: type[Model], data: object, where: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{where}: {explain(error, ())}") from None


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """The settings that differ, with the value in each."""
    pairs = {name: (first.get(name), second.get(name)) for name in {**first, **second}}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def first_difference(stored: Mapping[str, Any], given: Mapping[str, Any]) -> str:
    """In words, the first setting of a command that is not that of its folder. It is empty if there is none."""
    for name, (there, here) in differences(stored, given).items():
        if name not in ("agent_source", "learner_source"):
            return f"{name} is {quoted(there)} there and {quoted(here)} here"
        if there != here.partition("+")[0]:  # The first release stored only the part of the digest before the plus.
            return f"the {name.removesuffix('_source')} has been edited since, or holds other values"
    return ""


def require_vacant(folder: Path, header: str, names: tuple[str, ...]) -> None:
    """Refuse to start in a folder that has somebody else's files under the names that would be written."""
    for name in names:
        if holds(folder, name):
            raise UsageError(
                f"{folder} holds a {name} but no {header}, and it would be overwritten. Use another folder."
            )
