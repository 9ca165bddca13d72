"""What each action does: the tool call that it compiles to, if any, and what it then changes on the desk."""

from dataclasses import replace
from typing import Any

from past_env.engine.calls import Call, call
from past_env.envs.numeric.layout import BIT, GLOBAL_BIT
from past_env.envs.numeric.row_table import Row, RowTable
from past_env.language import tool_output
from past_env.language.chores import pointer_call, search_call, step_call
from past_env.language.phrasebook import read, say
from past_env.language.precedents import precedent

DONE = {
    verb: GLOBAL_BIT[feature]
    for verb, feature in {
        "finish": "answered",
        "commit": "committed",
        "search": "searched",
        "notes": "listed_notes",
        "skills": "listed_skills",
        "history": "listed_history",
    }.items()
}
_BARE = {"notes": call("memory_search"), "skills": call("skill_list"), "finish": call("finish")}


def call_for(verb: str, row: Row, desk: RowTable) -> Call | None:
    """None for an action that only fills in the draft. This changes nothing."""
    if verb in _BARE:
        return _BARE[verb]
    chore, item = desk.chore, row.item
    match verb, row.kind:
        case "use", "header" if chore.batch and chore.do:
            return chore.do(replace(desk.draft, key=item.key))
        case "use", "header" if chore.reads:
            return call("mail_read", id=item.key)
        case "use", "step":
            return step_call(item, desk.draft)
        case ("use", _) | ("forget", "step"):
            return None
        case "open", _:
            return _opening(row)
        case "save" | "replace", _:
            return _storing(row, desk.counterpart(row) if verb == "replace" else None)
        case "forget", kind:
            return call("skill_delete", name=row.key) if kind == "skill" else call("memory_delete", id=row.key)
        case "commit", _ if chore.do:
            return chore.do(desk.draft)
        case "search", _:
            return search_call(chore.source, desk.request.title)
    return call("history_search", query=desk.request.scope)


def _opening(row: Row) -> Call:
    if row.kind == "header":
        return call("mail_read", id=row.item.key) if row.key == "mail" else call("files_read", path=row.item.key)
    if row.kind == "pointer":
        return pointer_call(row.item)
    return call("skill_read", name=row.key) if row.kind == "skill" else call("history_read", id=row.key)


def _storing(row: Row, old: Row | None) -> Call:
    new, is_routine = _successor(row, old), row.kind == "routine"
    text = say(new)
    if old is None:
        return call("skill_write", name=new.scope, content=text) if is_routine else call("memory_save", text=text)
    if old.is_note:
        return call("memory_update", id=old.key, text=text)
    return call("skill_write", name=old.key, content=text)


def _successor(row: Row, old: Row | None) -> Any:
    return row.item.applied_to(old.kept) if old and row.kind == "edit" else row.kept


def carry_out(verb: str, row: Row, desk: RowTable, text: str) -> None:
    """Change the desk, given the result of the action's call if it had one."""
    if verb in DONE:
        desk.status |= DONE[verb]
        _listed(verb, desk, text)
    elif verb == "use":
        _used(row, desk, text)
    elif verb == "open":
        row.marks |= BIT["opened"]
        _opened(row, desk, text)
    elif verb != "forget":
        _stored(row, desk.counterpart(row) if verb == "replace" else None, desk, text)
    elif row.kind == "step":
        desk.plan.struck.append(row.item)
    else:
        _drop(desk, row.key)
        row.marks |= BIT["gone"]


def _listed(verb: str, desk: RowTable, text: str) -> None:
    known = [row.key for row in desk.stored] if desk.stored else []
    if verb == "finish":
        desk.hear(read(text), BIT["told"], desk.today)
    elif verb == "search":
        _headers(desk, desk.chore.source, text, desk.request.title, desk.request.person, 0)
    elif verb == "notes":
        for key, note in tool_output.notes(text).items():
            if key not in known:
                desk.hear(read(note), BIT["in_notes"], key=key)
    elif verb == "skills":
        for name in tool_output.skills(text):
            desk.add(Row("skill", name, BIT["opened"] * (name in known), name))
    elif verb == "history":
        for key, start in tool_output.sessions(text).items():
            desk.add(Row("session", start, key=key))


def _headers(desk: RowTable, app: str, text: str, title: str, person: str, marks: int) -> None:
    for header in tool_output.headers(app, text):
        same_title = header.title.startswith(title) if desk.chore.batch and not marks else header.title == title
        same_person = person in (header.person, "")
        found = BIT["same_title"] * same_title | BIT["same_person"] * same_person | BIT["mail"] * (app == "mail")
        desk.add(Row("header", header, marks | found, app, group="header"))


def _opened(row: Row, desk: RowTable, text: str) -> None:
    if row.kind == "skill":
        desk.hear([] if any(row.key == old.key for old in desk.stored) else read(text), BIT["in_skills"], key=row.key)
    elif row.kind == "session":
        earlier = precedent(text)
        desk.hear(earlier.statements, BIT["in_history"] | BIT["cited"] * (earlier.title in desk.cites), earlier.day)
    elif row.kind == "pointer" and row.item.app == "mail":
        _headers(desk, "mail", text, row.item.place, row.item.person, BIT["from_pointer"])
    else:
        in_chat = row.kind == "pointer" and row.item.app == "chat"
        said = tool_output.said_by(row.item.person, text) if in_chat else tool_output.body(text)
        desk.hear(read(said), BIT["relayed"], desk.today)


def _stored(row: Row, old: Row | None, desk: RowTable, text: str) -> None:
    row.marks |= BIT["stored"]
    if old and row.kind == "edit":
        old.item = old.kept = _successor(row, old)
        return
    key = old.key if old else row.item.scope if row.kind == "routine" else tool_output.saved_as(text)
    _drop(desk, key)
    row.key = key
    desk.stored.append(row)


def _drop(desk: RowTable, key: str) -> None:
    for row in desk.stored:
        row.marks |= BIT["gone"] * (row.key == key)
    desk.stored = [row for row in desk.stored if row.key != key]


def _used(row: Row, desk: RowTable, text: str) -> None:
    item, draft, plan = row.item, desk.draft, desk.plan
    row.marks |= BIT["used"]
    if row.kind == "rule":
        draft.values[item.topic], desk.days[item.topic] = item.value, row.day
        desk.tried.append((item.topic, item.value))
    elif row.kind == "freeze":
        draft.values["start"] = str(item.seen_from(desk.zone).stop)
    elif row.kind == "routine":
        plan.origin = item
        desk.lay_out(item)
    elif row.kind == "edit":
        desk.lay_out(item.applied_to(plan.routine))
    elif row.kind == "step":
        plan.taken.append(item)
        draft.key = tool_output.moved_to(text) or draft.key
    elif not desk.chore.batch:
        desk.record = draft.key = item.key
        body = tool_output.body(text)
        draft.take_in(body, read(body))
