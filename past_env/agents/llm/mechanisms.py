"""The five mechanisms of Hermes+. Each can be added to any memory design."""

import re
from datetime import date

from past_env.agents.llm.component import (
    STORE_WRITES,
    WHAT_TO_KEEP,
    CallNext,
    Component,
    Schema,
    Steps,
    schema,
    section,
    text_argument,
    without,
)
from past_env.apps import STORE_READS, TOOLS
from past_env.engine.calls import Call, call
from past_env.language import tool_output


class Plan(Component):
    """Before its first turn, the model is shown the stores and asked for a plan, which joins the system prompt."""

    PLAN = "Plan this request in a few lines. First quote whatever in the saved state applies, with its exact values."

    def prompt_section(self) -> Steps[str]:
        state = []
        for name in ("memory_search", "skill_list", "history_search"):
            if self.session.offers(name):
                state.append((yield from self.session.execute(call(name))))
        saved = section("Saved state", "\n\n".join(state))
        return section(
            "Your plan", self.session.ask_aside(self.PLAN, f"{saved}\n\n{section('Request', self.session.opening)}")
        )


class Render(Component):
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
        return [*without(offered, "memory_save"), self._SAVE] if self.session.offers("memory_save") else offered

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        if action.name == "memory_save":
            return (yield from self._save(action, call_next))
        result = yield from call_next(action)
        if action.name != "memory_search":
            return result
        lines = result.split("\n")
        current = [x for x in lines if not ((found := self._EXPIRED.match(x)) and found[1] < self.session.today)]
        if current == lines:
            return result
        return "\n".join(current) + f"\n{len(lines) - len(current)} that have expired are not shown."

    def _save(self, action: Call, call_next: CallNext) -> Steps[str]:
        fields = {name: " ".join(text_argument(action, name).split()) for name in ("subject", "scope", "expires")}
        try:
            fields["expires"] = fields["expires"] and str(date.fromisoformat(fields["expires"]))
        except ValueError:
            return "Error: 'expires' should be a date such as 2026-03-06."
        label = ", ".join(f"{name}: {value}" for name, value in fields.items() if value)
        text, old = text_argument(action, "text"), text_argument(action, "replaces")
        if text and label:
            text += f" {{{label}}}"
        if fields["subject"] and not old:
            notes = tool_output.notes((yield from call_next(call("memory_search"))))
            old = next((key for key, note in notes.items() if note.casefold().endswith(f"{{{label}}}".casefold())), "")
        return (
            yield from call_next(call("memory_update", id=old, text=text) if old else call("memory_save", text=text))
        )


class Route(Component):
    """Procedures become skills, which are ranked for the request, and patched instead of duplicated."""

    _PATCH = schema(
        "skill_patch", "Change part of a skill.", 3, name="the skill", old="the text to replace", new="its replacement"
    )
    _STEPS = re.compile(r"\bthen\b|(?:^|\s)\d[.)]\s", re.IGNORECASE)
    _FILLER = re.compile(r"the|a|routine|procedure|skill|steps|new|updated|revised|patched|v\d+")

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return [*offered, self._PATCH] if self.session.offers("skill_write") else offered

    def prompt_section(self) -> Steps[str]:
        asked = self._words(self.session.opening)
        names = sorted((yield from self._names()), key=lambda name: -self._share(name, asked))
        if not names or not self._share(names[0], asked):
            return section("Your skills", "\n".join(names))
        best = yield call("skill_read", name=names[0])
        return section("Your skills, the likeliest first", "\n".join([*names, "", best]))

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        name = text_argument(action, "name")
        if action.name == "memory_save" and len(self._STEPS.findall(text_argument(action, "text"))) > 1:
            return "Not saved: this is a procedure. Save it with skill_write, or change one with skill_patch."
        if action.name not in ("skill_write", "skill_patch"):
            return (yield from call_next(action))
        same = [known for known in (yield from self._names()) if self._words(known) == self._words(name) != set()]
        name = same[0] if same else name
        if action.name == "skill_write":
            return (yield from call_next(action._replace(arguments={**action.arguments, "name": name})))
        found = yield from call_next(call("skill_read", name=name))
        old = text_argument(action, "old")
        if found.startswith("Error:"):
            return found
        content = found.partition("\n")[2].partition("\n\nNotification: ")[0]
        if not old or content.count(old) != 1:
            return f"Error: 'old' should be in the skill exactly once. It reads:\n{content}"
        patched = content.replace(old, text_argument(action, "new"))
        return (yield from call_next(call("skill_write", name=name, content=patched)))

    def _names(self) -> Steps[list[str]]:
        return tool_output.skills((yield call("skill_list"))) if self.session.offers("skill_list") else []

    def _words(self, text: str) -> set[str]:
        return {word for word in re.findall(r"[^\W_]+", text.casefold()) if not self._FILLER.fullmatch(word)}

    def _share(self, name: str, asked: set[str]) -> float:
        """The share of the words in a skill's name that the request has too."""
        return len(self._words(name) & asked) / max(1, len(self._words(name)))


class Gate(Component):
    """The first change to the workspace is held back until the model itself has looked in the store."""

    HELD = "Not done yet: look in your memory, skills and history for anything that bears on this, then call again."

    _open = False

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        writes = action.name in TOOLS and TOOLS[action.name].kind == "write"
        if writes and not self._open and any(map(self.session.offers, STORE_READS)):
            return self.HELD
        result = yield from call_next(action)
        by_the_model = bool(self.session.model_tools)  # Before it has tools, the calls are those of other components.
        if by_the_model and action.name in STORE_READS and not result.startswith("Error:"):
            self._open = True
        return result


class Close(Component):
    """Before the session ends, and again after any correction, the model is asked to write down what it learned."""

    HELD = f"Not finished yet: first save or update any {WHAT_TO_KEEP}. Then call finish again."

    _asked = False

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        if action.name == "finish" and any(
            name in self.session.model_tools for name in (*STORE_WRITES, "memory_store")
        ):
            self._asked = not self._asked
            if self._asked:
                return self.HELD
        return (yield from call_next(action))


MECHANISMS: dict[str, type[Component]] = {"plan": Plan, "close": Close, "gate": Gate, "route": Route, "render": Render}
"""A call passes through the mechanisms in this order, and then through the memory design."""
