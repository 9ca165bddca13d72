"""Designs that keep whole sessions, or summaries of them, in the home. The model has no tool that writes."""

import json
from typing import Any

from past_env.agents.llm.parts import LASTING, WRITES, Part, Play, Schema, section, without


class AtHome(Part):
    def tools(self, offered: list[Schema]) -> list[Schema]:
        return without(offered, *WRITES)

    def load(self, default: Any) -> Any:
        path = self.host.home / "memory.json"
        return json.loads(path.read_text("utf-8")) if path.exists() else default

    def save(self, memory: Any) -> None:
        (self.host.home / "memory.json").write_text(json.dumps(memory, indent=1), "utf-8")


class FullContext(AtHome):
    """Every earlier transcript is in the prompt. A memory system has to beat this."""

    def briefing(self) -> Play[str]:
        yield from ()
        return section("Your earlier sessions, oldest first", "\n\n-----\n\n".join(self.load([])))

    def close(self) -> None:
        self.save([*self.load([]), self.host.transcript()])


class Journal(AtHome):
    """Each session is summarised when it ends, and the summaries are consolidated from time to time."""

    MOST_ENTRIES = 3
    SUMMARISE = f"Summarise this session for your own later use. Say what was done, and give all {LASTING}."
    CONSOLIDATE = (
        f"Merge this memory and these journal entries into one memory. Later ones override. Keep all {LASTING}."
    )

    def briefing(self) -> Play[str]:
        yield from ()
        return self._shown(**self.load({"memory": "", "entries": []}))

    def close(self) -> None:
        kept = self.load({"memory": "", "entries": []})
        kept["entries"].append(f"{self.host.today}:\n{self.host.consult(self.SUMMARISE, self.host.transcript())}")
        if len(kept["entries"]) >= self.MOST_ENTRIES and (
            merged := self.host.consult(self.CONSOLIDATE, self._shown(**kept))
        ):
            kept = {"memory": merged, "entries": []}
        self.save(kept)

    @staticmethod
    def _shown(memory: str, entries: list[str]) -> str:
        parts = (section("Your memory", memory), section("Your journal, oldest first", "\n\n".join(entries)))
        return "\n\n".join(filter(None, parts))
