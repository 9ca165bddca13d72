"""Lessons from surprises, adopted only once they have held twice."""

import re

from past_env.agents.llm.designs.at_home import AtHome
from past_env.agents.llm.designs.in_store import Tools
from past_env.agents.llm.parts import Play, Proceed, Schema, section
from past_env.engine.calls import Call

CAUSES = {"world": "the world changed", "knowledge": "you lacked a fact", "strategy": "your approach was poor"}


class Reflect(AtHome):
    """The model keeps the store's tools. The surprise that prompts a lesson is the first time that it holds."""

    instructions = Tools.instructions
    HOLDS = 2
    REFLECT = (
        "Something in this session went against what you expected: a call failed, or the user corrected you. Name the "
        f"cause with one word: {', '.join(f'{word} ({meaning})' for word, meaning in CAUSES.items())}. Then write one "
        "lesson for later sessions, with its exact values. Use the form 'cause: lesson'."
    )
    JUDGE = "For each numbered lesson, say whether this session bore it out: '1: held', '1: failed' or '1: untested'."

    _surprised = False

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return offered

    def briefing(self) -> Play[str]:
        yield from ()
        adopted = [lesson["text"] for lesson in self.load([]) if lesson["held"] >= self.HOLDS]
        return section("Lessons that have held", "\n".join(adopted))

    def handle(self, made: Call, proceed: Proceed) -> Play[str]:
        result = yield from proceed(made)  # After `finish`, this returns only if the user answers.
        self._surprised |= made.name == "finish" or result.startswith("Error:")
        return result

    def close(self) -> None:
        lessons, transcript = self.load([]), self.host.transcript()
        if lessons:
            listed = "\n".join(f"{number}. {lesson['text']}" for number, lesson in enumerate(lessons, 1))
            answer = self.host.consult(self.JUDGE, f"{section('Lessons', listed)}\n\n{section('Session', transcript)}")
            verdicts = dict(re.findall(r"(\d+)\W+(held|failed)", answer.lower()))
            judged = [(lesson, verdicts.get(str(number))) for number, lesson in enumerate(lessons, 1)]
            lessons = [one | {"held": one["held"] + (said == "held")} for one, said in judged if said != "failed"]
        if self._surprised:
            found = re.search(
                rf"({'|'.join(CAUSES)})\W*:\W*(.+)", self.host.consult(self.REFLECT, transcript), re.IGNORECASE
            )
            if found and all(lesson["text"] != found[2] for lesson in lessons):
                lessons.append({"cause": found[1].lower(), "text": found[2], "held": 1})
        if lessons or self.load([]):
            self.save(lessons)
