"""Designs that keep whole sessions, or summaries of them, in the home. The model has no tool that writes."""

import json
from typing import Any

from past_env.agents.llm.component import STORE_WRITES, WHAT_TO_KEEP, Component, Schema, Steps, section, without


class AtHome(Component):
    """A design whose memory is one JSON file in the home."""

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return without(offered, *STORE_WRITES)

    def load(self, default: Any) -> Any:
        path = self.session.home / "memory.json"
        return json.loads(path.read_text("utf-8")) if path.exists() else default

    def save(self, memory: Any) -> None:
        (self.session.home / "memory.json").write_text(json.dumps(memory, indent=1), "utf-8")


class FullContext(AtHome):
    """Every earlier transcript is in the prompt. This is the baseline that a memory system has to beat."""

    def prompt_section(self) -> Steps[str]:
        yield from ()
        return section("Your earlier sessions, oldest first", "\n\n-----\n\n".join(self.load([])))

    def close(self) -> None:
        self.save([*self.load([]), self.session.transcript()])


class Journal(AtHome):
    """Each session is summarised when it ends, and the summaries are consolidated from time to time."""

    MOST_ENTRIES = 3
    SUMMARISE = f"Summarise this session for your own later use. Say what was done, and give all {WHAT_TO_KEEP}."
    CONSOLIDATE = (
        f"Merge this memory and these journal entries into one memory. Later ones override. Keep all {WHAT_TO_KEEP}."
    )

    def prompt_section(self) -> Steps[str]:
        yield from ()
        return self._shown(**self.load({"memory": "", "entries": []}))

    def close(self) -> None:
        kept = self.load({"memory": "", "entries": []})
        if summary := self.session.ask_aside(self.SUMMARISE, self.session.transcript()):
            kept["entries"].append(f"{self.session.today}:\n{summary}")
        if len(kept["entries"]) >= self.MOST_ENTRIES and (
            merged := self.session.ask_aside(self.CONSOLIDATE, self._shown(**kept))
        ):
            kept = {"memory": merged, "entries": []}
        self.save(kept)

    @staticmethod
    def _shown(memory: str, entries: list[str]) -> str:
        sections = (section("Your memory", memory), section("Your journal, oldest first", "\n\n".join(entries)))
        return "\n\n".join(filter(None, sections))
