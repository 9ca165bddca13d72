"""Designs in which the model itself decides what to store."""

from past_env.agents.llm.component import (
    STORE_WRITES,
    CallNext,
    Component,
    Schema,
    Steps,
    schema,
    section,
    text_argument,
    without,
)
from past_env.engine.calls import Call, call
from past_env.language import tool_output


class Tools(Component):
    """The store's tools and nothing more."""

    instructions = "You will remember nothing of this session. Only your notes, skills and history last."


class Notes(Tools):
    """The notes and an index of the skills are put in the prompt at the start."""

    def prompt_section(self) -> Steps[str]:
        notes = "\n".join(f"[{key}] {text}" for key, text in (yield from self.notes()).items())
        skills = (yield call("skill_list")) if self.session.offers("skill_list") else ""
        return "\n\n".join(filter(None, [section("Your notes", notes), section("Your skills", skills)]))


class KeyValue(Component):
    """Store and recall by key. An entry is a note of the form `key = value`."""

    instructions = "You will remember nothing of this session, except what you put under a key with memory_store."
    _OWN = (
        schema(
            "memory_store",
            "Keep a value for later sessions. It replaces what the key held.",
            2,
            key="a short name",
            value="with the key, at most 290 characters",
        ),
        schema(
            "memory_recall",
            "Give the entries whose key has this text, or all if none has.",
            0,
            key="all or part of a key",
        ),
        schema("memory_forget", "Remove an entry.", 1, key="its key"),
    )

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return (
            [*without(offered, *STORE_WRITES, "memory_search"), *self._OWN]
            if self.session.offers("memory_search")
            else offered
        )

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        if action.name not in ("memory_store", "memory_recall", "memory_forget"):
            return (yield from call_next(action))
        key = " ".join(text_argument(action, "key").replace("=", " ").split())
        value = text_argument(action, "value")
        if action.name == "memory_recall":
            entries = [*(yield from self.notes()).values()]
            found = [entry for entry in entries if key.casefold() in _key_of(entry)]
            return "\n".join(found or entries) or "Nothing is stored."
        if action.name == "memory_store" and not (key and value):
            return "Error: memory_store needs a key and a value."
        if not key:
            return "Error: memory_forget needs a key."
        notes = tool_output.notes((yield from call_next(call("memory_search"))))
        old = next((note for note, entry in notes.items() if _key_of(entry) == key.casefold()), None)
        if action.name == "memory_forget":
            return (yield from call_next(call("memory_delete", id=old))) if old else f"Error: Nothing is under {key!r}."
        text = f"{key} = {value}"
        return (
            yield from call_next(call("memory_update", id=old, text=text) if old else call("memory_save", text=text))
        )


def _key_of(entry: str) -> str:
    return entry.partition(" = ")[0].casefold()
