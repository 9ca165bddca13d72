"""Carrying out what each session of a world file expects, to show that it can be met."""

from collections.abc import Iterator
from os import PathLike
from typing import Any

from past_env.apps import TOOLS
from past_env.apps.calendar import involves
from past_env.core import clock
from past_env.core.errors import quoted
from past_env.core.state import State
from past_env.engine.calls import Call, call
from past_env.engine.patterns import Pattern
from past_env.engine.toolbox import toolbox
from past_env.envs.chain import SessionChain, make_chain
from past_env.families.script import PROBES
from past_env.families.written import WrittenSession

_PAUSES = (1, 1, 2, 5, 10, 20, 30, 60, 120, 240, 480, 960)
"""The minutes to wait before each further try, since an event may bring what is missing."""
_SAMPLES = {"integer": 1, "number": 1, "boolean": False, "array": [], "string": "Something"}


def audit_world(path: str | PathLike[str]) -> tuple[list[str], list[str]]:
    """The faults of a world file, and the sessions that doing nothing passes."""
    env, faults, notes = make_chain(world=path, controls=True), [], []
    env.reset(seed=0)
    for index, session in enumerate(env._inner._script.sessions):
        assert isinstance(session, WrittenSession)
        where, verdict = f"Session {index + 1} ({session.role})", None
        problems: list[str] = []
        if session.role in PROBES and not session.checklist.expect:
            notes.append(f"{where} expects nothing, so an idle agent passes it.")
        for action in _actions(env, session, problems):
            if verdict := env.step(action)[4].get("verdict"):
                break
        if verdict and not verdict["passed"]:
            faults.append(
                f"{where} cannot be passed by doing what it expects ({verdict['cause']}). {' '.join(problems)}"
            )
    if not any(session.role in PROBES for session in env._inner._script.sessions):
        faults.append("No session has the role near or far, so there is nothing to measure.")
    return [fault.strip() for fault in faults], notes


def _actions(env: SessionChain, session: WrittenSession, problems: list[str]) -> Iterator[Call]:
    inner = env._inner
    for pattern in session.checklist.expect:
        pauses = iter(_PAUSES)
        while True:
            try:
                made = _call_for(pattern, inner._state, toolbox(inner._offers)[pattern.tool].signature.schema())
            except LookupError as error:
                problem = str(error)
            else:
                yield made
                problem = inner._outcome.text.partition("\n")[0] * bool(inner._outcome.error)
            if not problem:
                break
            problems[len(problems) - bool(problems) :] = [f"{pattern.tool}: {problem}"]
            if (pause := next(pauses, None)) is None:
                break
            yield from _triggers(env)
            yield call("wait", minutes=pause)
    while True:
        yield call("finish")


def _triggers(env: SessionChain) -> Iterator[Call]:
    """The reads that waiting events are to follow."""
    tools, state = toolbox(env._inner._offers), env._inner._state
    samples = {"id": "m1", "channel": "#general", "path": next(iter(state.files.rows), "")}
    for name in dict.fromkeys(event.after_tool for event in state.events if event.after_tool):
        if tools[name].kind != "write" and name != "finish":
            yield Call(name, {key: samples.get(key, "1") for key in tools[name].signature.required})


def _call_for(pattern: Pattern, state: State, schema: dict[str, Any]) -> Call:
    """What the pattern leaves free gets any value."""
    fields, zone = {**pattern.fields}, state.world.zone
    if pattern.tool not in TOOLS:
        return Call(pattern.tool, _completed(fields, schema, {}))
    for name in fields.keys() & {"title", "subject", "body", "description", "text", "content", "location"}:
        fields[name] = " ".join(fields[name])
    if lines := fields.pop("lines", None):
        body = next(name for name in ("body", "description", "text", "content") if name in schema["properties"])
        fields[body] = "\n".join([fields.get(body, ""), *(f"{label}: {value}" for label, value in lines.items())])
    if "date" in fields:
        fields["date"] = str(clock.to_date(fields["date"][0]))
    if pattern.tool == "calendar_create":
        fields.setdefault("start", fields.get("end", state.now + clock.DAY) - clock.HOUR)
        fields.setdefault("end", fields["start"] + clock.HOUR)
    fields |= {name: clock.iso(fields[name], zone) for name in fields.keys() & {"start", "end"}}
    if "id" in schema["properties"]:
        fields["id"] = _id_for(pattern, state, fields.pop("event", None) or fields.pop("mail", ""))
    if pattern.tool == "files_write" and (folder := fields.pop("folder", None)):
        fields.setdefault("path", f"{folder}/Something.md")
    if pattern.tool == "chat_send" and "to" in fields:
        fields["to"] = fields["to"][0]
    others = [address for address in state.world.people if address != state.world.user.address]
    usual = {"to": next(iter(others), "someone@elsewhere.example"), "response": "accept"}
    usual["path"] = "/Something.md" if pattern.tool == "files_write" else next(iter(state.files.rows), "")
    return Call(pattern.tool, _completed(fields, schema, usual))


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
        found = {key: x.title for key, x in events if involves(x, state.world.user) and not x.cancelled}
    for key, text in found.items():
        if title.casefold() in ("", text.casefold()):
            return key
    raise LookupError(f"nothing in this session is called {quoted(title)}.")
