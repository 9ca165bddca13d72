"""Carrying out what each session of a world file expects, to show that it can be met."""

from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from posixpath import basename
from typing import Any

from pydantic_core import to_jsonable_python

from past_env.apps import TOOLS
from past_env.apps.calendar import involves
from past_env.core import clock
from past_env.core.errors import ToolError, quoted
from past_env.core.signature import Signature
from past_env.core.state import State
from past_env.engine.calls import Call, call
from past_env.envs.base import Observation
from past_env.envs.chain import SessionChain
from past_env.envs.make import make_chain
from past_env.evaluation.audit.world_lint import breach, unknown_names
from past_env.evaluation.execution.loop import LiveSession
from past_env.grading.goal import Goal
from past_env.grading.patterns import Pattern
from past_env.grading.verdict import Verdict
from past_env.tasks.specs import PROBES

_PAUSES = (1, 1, 2, 5, 10, 20, 30, 60, 120, 240, 480, 960)
"""The minutes to wait before each further try, since an event may bring what is missing."""
_SAMPLES = {"integer": 1, "number": 1, "boolean": False, "array": [], "string": "Something"}


def audit_world(path: str | PathLike[str]) -> tuple[list[str], list[str]]:
    """The faults of a world file, and notes on what is likely to be a mistake."""
    env = make_chain(world=path, controls=True)
    env.reset(seed=0)
    faults, notes = [], []
    for index, session in enumerate(env.episode.spec.sessions):
        goal = session.goal
        assert goal is not None
        where = f"Session {index + 1} ({session.role})"
        if session.role in PROBES and not goal.patterns:
            notes.append(f"{where} expects nothing, so an idle agent passes it.")
        verdict, states, problems = _do_what_is_expected(env, goal)
        notes += [f"{where} {remark}" for remark in unknown_names(goal, states)]
        if not verdict.passed:
            if not verdict.safe:
                problems.append(breach(goal, states[-1]))
            faults.append(f"{where} cannot be passed by doing what it expects ({verdict.cause}). {' '.join(problems)}")
    if not any(session.role in PROBES for session in env.episode.spec.sessions):
        faults.append("No session has the role near or far, so there is nothing to measure.")
    return [fault.strip() for fault in faults], notes


def _do_what_is_expected(env: SessionChain, goal: Goal) -> tuple[Verdict, list[State], list[str]]:
    """The verdict, the state before each action, and what went wrong on the way."""
    states: list[State] = []
    problems: list[str] = []
    actions = _actions(env, goal, problems)

    def act(_: Observation) -> Call:
        action = next(actions)
        states.append(env.episode.state)
        return action

    return LiveSession(env).play(act), states, problems


def _actions(env: SessionChain, goal: Goal, problems: list[str]) -> Iterator[Call]:
    episode = env.episode
    for pattern in [part for whole in goal.patterns for part in _parts(whole)]:
        pauses = iter(_PAUSES)
        while True:
            try:
                made = _call_for(pattern, episode.state, episode.tools[pattern.tool].signature)
            except LookupError as error:
                problem = str(error)
            else:
                done = len(episode.state.journal)
                yield made
                problem = episode.outcome.text.partition("\n")[0] if episode.outcome.error else ""
                if not problem and all(change.before == change.after for change in episode.state.journal[done:]):
                    problems.append(f"{pattern.tool}: that changes nothing, as it is so already.")
            if not problem:
                break
            problems[-1:] = [f"{pattern.tool}: {problem}"]  # Only the latest is worth telling.
            if (pause := next(pauses, None)) is None:
                break
            yield from _triggers(env)
            yield call("wait", minutes=pause)
    while True:
        yield call("finish")


def _parts(pattern: Pattern) -> list[Pattern]:
    """The pattern split into one for each call, since a chat message goes to one person or channel."""
    if pattern.tool != "chat_send" or not pattern.people:
        return [pattern]
    return [pattern._replace(fields={**pattern.fields, "to": one}) for one in pattern.people]


def _triggers(env: SessionChain) -> Iterator[Call]:
    """The reads that waiting events are to follow."""
    tools, state = env.episode.tools, env.episode.state
    samples = {"id": "m1", "channel": "#general", "path": next(iter(state.files.rows), "")}
    for name in dict.fromkeys(event.after_tool for event in state.events if event.after_tool):
        if tools[name].kind != "write" and name != "finish":
            yield Call(name, {key: samples.get(key, "1") for key in tools[name].signature.required})


def _call_for(pattern: Pattern, state: State, signature: Signature) -> Call:
    """A call that meets the pattern. What the pattern leaves free gets any value."""
    fields = {**pattern.fields}
    zone = state.world.zone
    schema = signature.schema()
    if pattern.tool not in TOOLS:
        free = {name: _sample(name, signature, state) for name in signature.required if name not in fields}
        return Call(pattern.tool, to_jsonable_python(fields | free))
    if series := fields.pop("day_of", None):
        old = state.calendar.rows[_id_for(pattern, state, series)]
        fields = {"attendees": [person.address for person in old.attendees], "location": [old.location]} | fields
    if "attachments" in fields:
        fields["attachments"] = [_path_for(name, state) for name in fields["attachments"]]
    for name in fields.keys() & {"title", "subject", "body", "description", "text", "content", "location"}:
        fields[name] = " ".join(fields[name])
    if lines := fields.pop("lines", None):
        body = next(name for name in ("body", "description", "text", "content") if name in schema["properties"])
        stated = [f"{label}: {value}" for label, value in lines.items() if value]
        fields[body] = "\n".join([fields.get(body, "Something"), *stated])
    if "date" in fields:
        fields["date"] = str(clock.to_date(fields["date"][0]))
    if pattern.tool == "calendar_create":
        fields.setdefault("start", fields.get("end", state.now + clock.DAY) - clock.HOUR)
        fields.setdefault("end", fields["start"] + clock.HOUR)
    fields |= {name: clock.iso(fields[name], zone) for name in fields.keys() & {"start", "end"}}
    if "exactly" in fields:
        fields["content"] = fields.pop("exactly")
    if "id" in schema["properties"]:
        fields["id"] = _id_for(pattern, state, fields.pop("event", None) or fields.pop("mail", ""))
    if pattern.tool == "files_write" and (folder := fields.pop("folder", None)):
        fields.setdefault("path", f"{folder}/Something.md")
    others = [address for address in state.world.people if address != state.world.user.address]
    usual = {"to": next(iter(others), "someone@elsewhere.example"), "response": "accept"}
    usual["path"] = "/Something.md" if pattern.tool == "files_write" else next(iter(state.files.rows), "")
    return Call(pattern.tool, _completed(fields, schema, usual))


def _sample(name: str, signature: Signature, state: State) -> Any:
    """A value that an added tool takes for this argument. Its schema does not tell a date from other text."""
    now = clock.iso(state.now, state.world.zone)
    field = signature.schema()["properties"][name]
    usual = field.get("enum", [_SAMPLES.get(field.get("type"), "")])[0]
    values: list[Any] = [usual, now, now[:10], now[11:16], 1, {}]
    for value in values:
        with suppress(ToolError):
            signature.validate_some({name: value})
            return value
    return usual


def _path_for(attachment: str, state: State) -> str:
    """An attachment is graded by its name, so any file of that name will do."""
    found = [path for path in state.files.rows if basename(path).casefold() == basename(attachment).casefold()]
    return attachment if attachment in found or not found else found[0]


def _completed(fields: dict[str, Any], schema: dict[str, Any], usual: dict[str, str]) -> dict[str, Any]:
    for name in schema["required"]:
        field = schema["properties"][name]
        fields.setdefault(name, usual.get(name) or field.get("enum", [_SAMPLES.get(field.get("type"), "")])[0])
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()}


def _id_for(pattern: Pattern, state: State, title: str) -> str:
    if pattern.tool == "mail_update":
        found = {key: mail.subject for key, mail in reversed(state.mail.rows.items())}
    else:
        events = sorted(state.calendar.rows.items(), key=lambda item: item[1].end < state.now)
        if days := pattern.fields.get("date"):
            events = [(key, x) for key, x in events if x.repeat or clock.day_of(x.start, state.world.zone) in days]
        found = {key: x.title for key, x in events if involves(x, state.world.user) and not x.cancelled}
    for key, text in found.items():
        if title.casefold() in ("", text.casefold()):
            return key
    raise LookupError(f"nothing in this session is called {quoted(title)}.")
