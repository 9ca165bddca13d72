"""The `reflect` design: the model drafts a lesson after a mistake, and is shown it once a later session confirms it."""

import re
from typing import Any

from past_env.agents.llm.component import CallNext, Schema, Steps, section
from past_env.agents.llm.designs.at_home import AtHome
from past_env.agents.llm.designs.in_store import Tools
from past_env.engine.calls import Call

CAUSES = {"world": "the world changed", "knowledge": "you lacked a fact", "strategy": "your approach was poor"}


class Reflect(AtHome):
    """The model keeps the store's tools, and its lessons are kept in the home."""

    instructions = Tools.instructions
    HOLDS = 2
    """How many sessions must bear a lesson out before it is shown. The one that prompted it is the first."""
    REFLECT = (
        "Something in this session went against what you expected: a call failed, or the user corrected you. Name the "
        f"cause with one word: {', '.join(f'{word} ({meaning})' for word, meaning in CAUSES.items())}. Then write one "
        "lesson for later sessions, with its exact values. Use the form 'cause: lesson'."
    )
    JUDGE = "For each numbered lesson, say whether this session bore it out: '1: held', '1: failed' or '1: untested'."

    _surprised = False

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return offered

    def prompt_section(self) -> Steps[str]:
        yield from ()
        adopted = [lesson["text"] for lesson in self.load([]) if lesson["held"] >= self.HOLDS]
        return section("Lessons that have held", "\n".join(adopted))

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        result = yield from call_next(action)  # After `finish`, this returns only if the user answers.
        if action.name == "finish" or result.startswith("Error:"):
            self._surprised = True
        return result

    def close(self) -> None:
        earlier = self.load([])
        lessons = self._judged(earlier) if earlier else []
        if self._surprised:
            answer = self.session.ask_aside(self.REFLECT, self.session.transcript())
            found = re.search(rf"({'|'.join(CAUSES)})\W*:\W*(.+)", answer, re.IGNORECASE)
            if found and all(lesson["text"] != found[2] for lesson in lessons):
                lessons.append({"cause": found[1].lower(), "text": found[2], "held": 1})
        if lessons or earlier:
            self.save(lessons)

    def _judged(self, lessons: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The lessons without those that failed in this session, and with a higher count for those that held."""
        listed = "\n".join(f"{number}. {lesson['text']}" for number, lesson in enumerate(lessons, 1))
        material = f"{section('Lessons', listed)}\n\n{section('Session', self.session.transcript())}"
        verdicts = dict(re.findall(r"(\d+)\W+(held|failed)", self.session.ask_aside(self.JUDGE, material).lower()))
        kept = []
        for number, lesson in enumerate(lessons, 1):
            verdict = verdicts.get(str(number))
            if verdict == "held":
                kept.append({**lesson, "held": lesson["held"] + 1})
            elif verdict != "failed":
                kept.append(lesson)
        return kept
