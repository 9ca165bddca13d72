"""What each action does: the tool call that it compiles to, if any, and what it then changes in the table."""

from dataclasses import replace
from typing import Any

from past_env.engine.calls import Call, call
from past_env.envs.numeric.catching_up import read_next
from past_env.envs.numeric.layout import BIT, GLOBAL_BIT
from past_env.envs.numeric.row_table import Passage, Row, RowTable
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
"""For each verb that takes no row, the global feature that says that it has been done."""
_BARE = {"notes": call("memory_search"), "skills": call("skill_list"), "finish": call("finish")}


def call_for(verb: str, row: Row, table: RowTable) -> Call | None:
    """The tool call that an action compiles to, or None if it only fills in the draft. This changes nothing."""
    if verb in _BARE:
        return _BARE[verb]
    chore, item = table.chore, row.item
    match verb, row.kind:
        case "use", "header" if chore.batch and chore.do:
            return chore.do(replace(table.draft, key=item.key))
        case "use", "header" if chore.reads:
            return call("mail_read", id=item.key)
        case "use", "step":
            return step_call(item, table.draft)
        case ("use", _) | ("forget", "step"):
            return None
        case "open", "catch up" if table.catch_up:
            return table.catch_up.next_call() if table.catch_up.waiting else None
        case "open", _:
            return _opening(row)
        case "save" | "replace", _:
            return _storing(row, table.counterpart(row) if verb == "replace" else None)
        case "forget", kind:
            return call("skill_delete", name=row.key) if kind == "skill" else call("memory_delete", id=row.key)
        case "commit", _ if chore.do:
            return chore.do(table.draft)
        case "search", _:
            return search_call(chore.source, table.request.title)
    return call("history_search", query=table.request.scope)


def _opening(row: Row) -> Call:
    if row.kind == "header":
        return call("mail_read", id=row.item.key) if row.key == "mail" else call("files_read", path=row.item.key)
    if row.kind == "pointer":
        return pointer_call(row.item)
    return call("skill_read", name=row.key) if row.kind == "skill" else call("history_read", id=row.key)


def _storing(row: Row, old: Row | None) -> Call:
    """The call that saves a statement, in place of `old` if there is one."""
    new = _successor(row, old)
    text = say(new)
    if old is None and row.kind == "routine":
        return call("skill_write", name=new.scope, content=text)
    if old is None:
        return call("memory_save", text=text)
    if old.is_note:
        return call("memory_update", id=old.key, text=text)
    return call("skill_write", name=old.key, content=text)


def _successor(row: Row, old: Row | None) -> Any:
    """What the store will hold: the statement itself, or the stored routine with this edit made."""
    return row.item.applied_to(old.kept) if old and row.kind == "edit" else row.kept


def carry_out(verb: str, row: Row, table: RowTable, text: str) -> None:
    """Change the table, given the result of the action's call if it had one."""
    if verb in DONE:
        table.status |= DONE[verb]
        _listed(verb, table, text)
    elif verb == "use":
        _used(row, table, text)
    elif verb == "open":
        row.marks |= BIT["opened"]
        _opened(row, table, text)
    elif verb != "forget":
        _stored(row, table.counterpart(row) if verb == "replace" else None, table, text)
    elif row.kind == "step":
        table.plan.struck.append(row.item)
    else:
        _drop(table, row.key)
        row.marks |= BIT["gone"]


def _listed(verb: str, table: RowTable, text: str) -> None:
    known = [row.key for row in table.stored] if table.stored else []
    if verb == "finish":
        table.hear(Passage(text, "user"), read(text), BIT["told"], table.today)
    elif verb == "search":
        _headers(table, table.chore.source, text, table.request.title, table.request.person, 0)
    elif verb == "notes":
        for key, note in tool_output.notes(text).items():
            if key not in known:
                table.hear(Passage(note, "note"), read(note), BIT["in_notes"], key=key)
    elif verb == "skills":
        for name in tool_output.skills(text):
            table.add(Row("skill", name, BIT["opened"] if name in known else 0, name))
    elif verb == "history":
        for key, start in tool_output.sessions(text).items():
            table.add(Row("session", start, key=key))


def _headers(table: RowTable, app: str, text: str, title: str, person: str, marks: int) -> None:
    """Add a row for each header in a list, compared with the title and the person that were looked for."""
    by_prefix = table.chore.batch and not marks & BIT["from_pointer"]
    for header in tool_output.headers(app, text):
        found = BIT["mail"] if app == "mail" else 0
        if header.title == title or (by_prefix and header.title.startswith(title)):
            found |= BIT["same_title"]
        if person in (header.person, ""):
            found |= BIT["same_person"]
        table.add(Row("header", header, marks | found, app, group="header"))


def _opened(row: Row, table: RowTable, text: str) -> None:
    if row.kind == "catch up" and table.catch_up:
        read_next(table.catch_up, row, table, text)
    elif row.kind == "skill":
        if not any(row.key == known.key for known in table.stored):
            table.hear(Passage(text, "skill"), read(text), BIT["in_skills"], key=row.key)
    elif row.kind == "session":
        earlier = precedent(text)
        marks = BIT["in_history"] | BIT["cited"] if earlier.title in table.cites else BIT["in_history"]
        table.hear(Passage(tool_output.first_request(text), "history"), earlier.statements, marks, earlier.day)
    elif row.kind == "pointer" and row.item.app == "mail":
        _headers(table, "mail", text, row.item.place, row.item.person, BIT["from_pointer"])
    else:
        in_chat = row.kind == "pointer" and row.item.app == "chat"
        said = tool_output.said_by(row.item.person, text) if in_chat else tool_output.body(text)
        table.hear(Passage(said, row.item.person or row.key), read(said), BIT["relayed"], table.today)


def _stored(row: Row, old: Row | None, table: RowTable, text: str) -> None:
    row.marks |= BIT["stored"]
    if old and row.kind == "edit":
        old.item = old.kept = _successor(row, old)
        old.passage, old.place = old.passage._replace(text=say(old.item)), 0
        return
    if old:
        key = old.key
    elif row.kind == "routine":
        key = row.item.scope
    else:
        key = tool_output.saved_as(text)
    _drop(table, key)
    row.key = key
    table.stored.append(row)


def _drop(table: RowTable, key: str) -> None:
    """Mark the statements of this note or skill as gone from the store."""
    for row in table.stored:
        if row.key == key:
            row.marks |= BIT["gone"]
    table.stored = [row for row in table.stored if row.key != key]


def _used(row: Row, table: RowTable, text: str) -> None:
    item, draft, plan = row.item, table.draft, table.plan
    row.marks |= BIT["used"]
    if row.kind == "rule":
        draft.values[item.topic] = item.value
        table.days[item.topic] = row.day
        table.tried.append((item.topic, item.value))
    elif row.kind == "freeze":
        draft.values["start"] = str(item.seen_from(table.zone).stop)
    elif row.kind == "routine":
        plan.origin = item
        table.lay_out(item)
    elif row.kind == "edit":
        table.lay_out(item.applied_to(plan.routine))
    elif row.kind == "step":
        plan.taken.append(item)
        draft.key = tool_output.moved_to(text) or draft.key
    elif not table.chore.batch:
        table.record = draft.key = item.key
        body = tool_output.body(text)
        draft.take_in(body, read(body))
