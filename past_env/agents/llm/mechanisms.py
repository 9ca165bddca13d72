"""The five mechanisms of Hermes+. Each can be added to any memory design."""

import re
from datetime import date

from past_env.agents.llm.parts import (
    LASTING,
    WRITES,
    Part,
    Play,
    Proceed,
    Schema,
    schema,
    section,
    text_argument,
    without,
)
from past_env.apps import STORE_READS, TOOLS
from past_env.engine.calls import Call, call
from past_env.language import tool_output


class Plan(Part):
    """Consult saved state before planning."""

    PLAN = "Plan this request in a few lines. First quote whatever in the saved state applies, with its exact values."

    def briefing(self) -> Play[str]:
        state = []
        for name in ("memory_search", "skill_list", "history_search"):
            if self.host.may(name):
                state.append((yield from self.host.carry_out(call(name))))
        saved = section("Saved state", "\n\n".join(state))
        return section("Your plan", self.host.consult(self.PLAN, f"{saved}\n\n{section('Request', self.host.opening)}"))


class Render(Part):
    """Notes are typed, with a scope, an expiry and what they replace. Only the current ones are shown."""

    _SAVE = schema(
        "memory_save",
        "Save a fact for later sessions. It replaces an earlier one with the same subject, scope and expiry.",
        1,
        text="the fact, in at most 200 characters",
        subject="what it sets, such as meeting length",
        scope="whom or what it applies to",
        expires="its last day, as YYYY-MM-DD, if it has one",
        replaces="the id of a note that it replaces",
    )
    _EXPIRED = re.compile(r"^\[n\d+\] .*expires: (\d{4}-\d\d-\d\d)\}$")

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return [*without(offered, "memory_save"), self._SAVE] if self.host.may("memory_save") else offered

    def handle(self, made: Call, proceed: Proceed) -> Play[str]:
        if made.name == "memory_save":
            return (yield from self._save(made, proceed))
        result = yield from proceed(made)
        if made.name != "memory_search":
            return result
        lines = result.split("\n")
        current = [x for x in lines if not ((found := self._EXPIRED.match(x)) and found[1] < self.host.today)]
        return "\n".join(current) + f"\n{len(lines) - len(current)} that have expired are not shown." * (
            current != lines
        )

    def _save(self, made: Call, proceed: Proceed) -> Play[str]:
        fields = {name: " ".join(text_argument(made, name).split()) for name in ("subject", "scope", "expires")}
        try:
            fields["expires"] = fields["expires"] and str(date.fromisoformat(fields["expires"]))
        except ValueError:
            return "Error: 'expires' should be a date such as 2026-03-06."
        label = ", ".join(f"{name}: {value}" for name, value in fields.items() if value)
        text, old = text_argument(made, "text"), text_argument(made, "replaces")
        text += f" {{{label}}}" * bool(text and label)
        if fields["subject"] and not old:
            notes = tool_output.notes((yield from proceed(call("memory_search"))))
            old = next((key for key, note in notes.items() if note.casefold().endswith(f"{{{label}}}".casefold())), "")
        return (yield from proceed(call("memory_update", id=old, text=text) if old else call("memory_save", text=text)))


class Route(Part):
    """Procedures become skills, which are ranked for the request, and patched instead of duplicated."""

    _PATCH = schema(
        "skill_patch", "Change part of a skill.", 3, name="the skill", old="the text to replace", new="its replacement"
    )
    _STEPS = re.compile(r"\bthen\b|(?:^|\s)\d[.)]\s", re.IGNORECASE)
    _FILLER = re.compile(r"the|a|routine|procedure|skill|steps|new|updated|revised|patched|v\d+")

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return [*offered, self._PATCH] if self.host.may("skill_write") else offered

    def briefing(self) -> Play[str]:
        asked = self._words(self.host.opening)
        names = sorted((yield from self._names()), key=lambda name: -self._share(name, asked))
        if not names or not self._share(names[0], asked):
            return section("Your skills", "\n".join(names))
        best = yield call("skill_read", name=names[0])
        return section("Your skills, the likeliest first", "\n".join([*names, "", best]))

    def handle(self, made: Call, proceed: Proceed) -> Play[str]:
        name = text_argument(made, "name")
        if made.name == "memory_save" and len(self._STEPS.findall(text_argument(made, "text"))) > 1:
            return "Not saved: this is a procedure. Save it with skill_write, or change one with skill_patch."
        if made.name not in ("skill_write", "skill_patch"):
            return (yield from proceed(made))
        twins = [known for known in (yield from self._names()) if self._words(known) == self._words(name) != set()]
        name = twins[0] if twins else name
        if made.name == "skill_write":
            return (yield from proceed(made._replace(arguments={**made.arguments, "name": name})))
        found, old = (yield from proceed(call("skill_read", name=name))), text_argument(made, "old")
        if found.startswith("Error:"):
            return found
        content = found.partition("\n")[2].partition("\n\nNotification: ")[0]
        if not old or content.count(old) != 1:
            return f"Error: 'old' should be in the skill exactly once. It reads:\n{content}"
        return (
            yield from proceed(call("skill_write", name=name, content=content.replace(old, text_argument(made, "new"))))
        )

    def _names(self) -> Play[list[str]]:
        return tool_output.skills((yield call("skill_list"))) if self.host.may("skill_list") else []

    def _words(self, text: str) -> set[str]:
        return {word for word in re.findall(r"[^\W_]+", text.casefold()) if not self._FILLER.fullmatch(word)}

    def _share(self, name: str, asked: set[str]) -> float:
        return len(self._words(name) & asked) / max(1, len(self._words(name)))


class Gate(Part):
    """The first change to the workspace is held back until the model itself has looked in the store."""

    HELD = "Not done yet: look in your memory, skills and history for anything that bears on this, then call again."

    _open = False

    def handle(self, made: Call, proceed: Proceed) -> Play[str]:
        writes = made.name in TOOLS and TOOLS[made.name].kind == "write"
        if writes and not self._open and any(map(self.host.may, STORE_READS)):
            return self.HELD
        result = yield from proceed(made)
        self._open |= bool(self.host.in_hand) and made.name in STORE_READS and not result.startswith("Error:")
        return result


class Close(Part):
    """Before the session ends, and again after any correction, the model is asked to write down what it learned."""

    HELD = f"Not finished yet: first save or update any {LASTING}. Then call finish again."

    _asked = False

    def handle(self, made: Call, proceed: Proceed) -> Play[str]:
        if made.name == "finish" and any(name in self.host.in_hand for name in (*WRITES, "memory_store")):
            self._asked = not self._asked
            if self._asked:
                return self.HELD
        return (yield from proceed(made))


MECHANISMS: dict[str, type[Part]] = {"plan": Plan, "close": Close, "gate": Gate, "route": Route, "render": Render}
"""A call passes through them in this order, and then through the design."""
