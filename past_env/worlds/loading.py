"""A world file, checked whole and made into a chain."""

import re
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from past_env.apps import STORES, TOOLS
from past_env.core import clock
from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.records import Person
from past_env.core.rng import digest
from past_env.core.state import World
from past_env.engine.toolbox import tool_names
from past_env.tasks.cast import Cast
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionContent
from past_env.tasks.specs import ChainSpec, Family, SessionSpec, Setup
from past_env.tasks.written import Sandbox, WrittenSession
from past_env.worlds import building, schema
from past_env.worlds.archive import Archive
from past_env.worlds.document import Document, Place

Model = TypeVar("Model", bound=BaseModel)
_SOME_MONDAY = "2026-01-05T09:00"
_NO_REQUEST = "There is no request. The workspace is yours to use."


class WorldFile(NamedTuple):
    path: str
    digest: str
    family: Family
    spec: ChainSpec
    archive: Archive

    @property
    def is_sandbox(self) -> bool:
        return isinstance(self.spec.sessions[0], Sandbox)


def load_world(given: str | PathLike[str]) -> WorldFile:
    path = Path(given).expanduser()
    try:
        status = path.stat()
    except (OSError, ValueError):
        raise UsageError(f"There is no file {quoted(path, 300)}.") from None
    return _load(path, path.resolve(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=2)
def _load(path: Path, whole_path: Path, *_: int) -> WorldFile:
    """A run makes an env for every chain, and an imported mailbox takes seconds to read."""
    document = Document(path)
    data = document.data
    if not isinstance(data, dict):
        raise document.fault(1, "a world file has keys such as `user`, `mail` and `sessions`.")
    if (version := str(data.get("format") or schema.FORMAT)) != str(schema.FORMAT):
        newer = version.isdecimal() and len(version) < 9 and int(version) > schema.FORMAT
        raise document.fault(["format"], "this is a newer format. Upgrade past-env." if newer else "the format is 1.")
    known = schema.WorldFile.model_fields.keys() - schema.Cast.model_fields.keys()
    if strange := {key: None for key in data if key not in schema.WorldFile.model_fields}:
        _validated(schema.WorldFile, strange, document, None)
    world = _world(_validated(schema.Cast, {k: v for k, v in data.items() if k not in known}, document, None), document)
    file = _validated(schema.WorldFile, data, document, world)
    name = file.name or re.sub(r"[^\w.-]+", "-", path.stem)
    with building.blaming(document.fault, "tools"):
        tools = tool_names(file.tools)
    with building.blaming(document.fault, "stores"):
        for store in file.stores:
            require_known("store", store, STORES)
    start = _start(file, world.zone)
    archive = Archive(building.records(file, start, world), file.keep_workspace)
    sessions = _sessions(file, start, world, (*TOOLS, *tools), document)
    said = [message.channel for message in archive.records.chat if message.channel.startswith("#")]
    channels = tuple(sorted({"#general", *map(building.channel_named, file.channels), *said}))
    cast, fingerprint = Cast.of(world._replace(channels=channels)), digest(document.text.replace("\r\n", "\n"))
    seeded = SeededStore(cast, (name,), False).note(*file.store.notes).as_written(file.store.skills)
    spec = ChainSpec(name, (name, fingerprint), 0, cast, archive, sessions, file.stores, seeded, tools)
    family = Family(name, file.capability, None, file.stores, tools, partial(_fixed, spec), file.description)
    return WorldFile(str(whole_path), fingerprint, family, spec, archive)


def _fixed(spec: ChainSpec, story: ChainBuilder, around: object) -> ChainSpec:
    """A world file is the same chain for every seed."""
    wanted = [session for session in spec.sessions if story.has_controls or session.role not in ("cold", "control")]
    return spec._replace(sessions=tuple(wanted) or spec.sessions)


def _validated(model: type[Model], data: Any, document: Document, world: World | None) -> Model:
    try:
        return model.model_validate(data, context=world)
    except ValidationError as error:
        raise document.fault(*schema.first_fault(error)) from None


def _world(cast: schema.Cast, document: Document) -> World:
    def person(entry: schema.Contact) -> Person:
        return Person(entry.name or entry.email, entry.email, entry.team, entry.role)

    people = {cast.user.email: person(cast.user)}
    for index, entry in enumerate(cast.people):
        if entry and entry.email != cast.user.email and people.setdefault(entry.email, person(entry)) != person(entry):
            raise document.fault(("people", index), f"two people have the address {entry.email}.")
    return World(people[cast.user.email], cast.user.timezone, people, ())


def _start(file: schema.WorldFile, zone: str) -> int:
    """When the first session begins: as given, or else just after the last thing that was sent."""
    first = next(iter(schema.filled(file.sessions)), None)
    if given := (first and first.time) or file.time:
        return _morning(given)
    sent = [entry.time.instant for entry in (*file.mail, *file.chat) if entry and entry.time]
    planned = [entry.start.instant - clock.HOUR for entry in file.calendar if entry]
    return max(sent) + clock.MINUTE if sent else min(planned, default=clock.parse(_SOME_MONDAY, zone))


def _morning(when: Any) -> int:
    return int(when.instant + 9 * clock.HOUR * when.whole_day)


def _sessions(
    file: schema.WorldFile, start: int, world: World, tools: tuple[str, ...], document: Document
) -> tuple[SessionSpec, ...]:
    def fault(index: int, place: Place, message: str) -> UsageError:
        return document.fault(("sessions", index, *place), message)

    everywhere, sessions = building.setup(file, world, tools, document.fault), []
    now: int | None = None
    for index, entry in enumerate(file.sessions):
        if entry is None:
            continue
        before, now = now, _morning(entry.time) if entry.time else start if now is None else now + 7 * clock.DAY
        if before is not None and now < before:
            raise fault(index, ["time"], "this session is earlier than the one before it.")
        session_content, own, checklist = building.content(entry, now, world, tools, partial(fault, index))
        first = everywhere.events * (before is None)
        content = session_content, Setup(first + own.events, everywhere.grants + own.grants, own.limits), checklist
        sessions.append(WrittenSession(entry.role, content, entry.control, entry.needs))
    return tuple(sessions) or (Sandbox(SessionContent(start, _NO_REQUEST, Fixtures(), ()), everywhere),)
