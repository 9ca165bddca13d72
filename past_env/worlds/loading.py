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
from past_env.tasks.entries import building
from past_env.tasks.entries.schema import Place, filled, first_fault
from past_env.tasks.entries.values import When
from past_env.tasks.family import Family
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionContent
from past_env.tasks.specs import ChainSpec, SessionParts, SessionSpec, Setup, WrittenSession
from past_env.worlds import schema
from past_env.worlds.archive import Archive
from past_env.worlds.document import Document

Model = TypeVar("Model", bound=BaseModel)
_SOME_MONDAY = "2026-01-05T09:00"
_NO_REQUEST = "There is no request. The workspace is yours to use."


class WorldFile(NamedTuple):
    """A world file that has been read, with the family that plays it."""

    path: str
    digest: str
    family: Family
    spec: ChainSpec
    archive: Archive

    @property
    def is_sandbox(self) -> bool:
        return self.spec.sessions[0].goal is None


def load_world(given: str | PathLike[str]) -> WorldFile:
    try:
        path = Path(given).expanduser()
        status = path.stat()
    except (OSError, RuntimeError, ValueError):
        raise UsageError(f"There is no file {quoted(given, 300)}.") from None
    return _load(path, path.resolve(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=2)
def _load(path: Path, whole_path: Path, *_: int) -> WorldFile:
    """This is cached because a run makes an env for every chain, and an imported mailbox takes seconds to read."""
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
    cast = Cast.of(world._replace(channels=channels))
    fingerprint = digest(document.text.replace("\r\n", "\n"))
    seeded = SeededStore(cast, (name,), False).note(*file.store.notes).as_written(file.store.skills)
    spec = ChainSpec(name, (name, fingerprint), 0, cast, archive, sessions, file.stores, seeded, tools)
    family = Family(name, file.capability, partial(write_chain, spec), file.stores, tools, file.description)
    return WorldFile(str(whole_path), fingerprint, family, spec, archive)


def write_chain(spec: ChainSpec, chain: ChainBuilder) -> None:
    """Put the file's people, records and sessions in place of what was drawn, so every seed gives the same chain."""
    chain.name = spec.name
    chain.variant = spec.variant
    chain.cast = spec.cast
    chain.background = spec.background
    chain.seeded_store = spec.seeded_store
    wanted = [session for session in spec.sessions if chain.has_controls or session.role not in ("cold", "control")]
    chain.sessions += wanted or spec.sessions


def _validated(model: type[Model], data: Any, document: Document, world: World | None) -> Model:
    try:
        return model.model_validate(data, context=world)
    except ValidationError as error:
        raise document.fault(*first_fault(error)) from None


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
    first = next(iter(filled(file.sessions)), None)
    if given := (first and first.time) or file.time:
        return _morning(given)
    sent = [entry.time.instant for entry in (*file.mail, *file.chat) if entry and entry.time]
    planned = [entry.start.instant - clock.HOUR for entry in file.calendar if entry]
    return max(sent) + clock.MINUTE if sent else min(planned, default=clock.parse(_SOME_MONDAY, zone))


def _morning(when: When) -> int:
    """A date without a time means nine o'clock."""
    return when.instant + 9 * clock.HOUR if when.whole_day else when.instant


def _sessions(
    file: schema.WorldFile, start: int, world: World, tools: tuple[str, ...], document: Document
) -> tuple[SessionSpec, ...]:
    def fault(index: int, place: Place, message: str) -> UsageError:
        return document.fault(("sessions", index, *place), message)

    everywhere = building.setup(file, world, tools, document.fault)
    sessions: list[SessionSpec] = []
    for index, entry in enumerate(file.sessions):
        if entry is None:
            continue
        usual = sessions[-1].now + 7 * clock.DAY if sessions else start
        now = _morning(entry.time) if entry.time else usual
        if sessions and now < sessions[-1].now:
            raise fault(index, ["time"], "this session is earlier than the one before it.")
        parts = building.content(entry, now, world, tools, partial(fault, index))
        events = parts.setup.events if sessions else everywhere.events + parts.setup.events
        setup = Setup(events, everywhere.grants + parts.setup.grants, parts.setup.limits)
        sessions.append(
            WrittenSession(entry.role, parts._replace(setup=setup), control=entry.control, needs=entry.needs)
        )
    if not sessions:
        content = SessionContent(start, _NO_REQUEST, Fixtures(), ())
        sessions.append(WrittenSession("sandbox", SessionParts(content, everywhere, goal=None)))
    return tuple(sessions)
