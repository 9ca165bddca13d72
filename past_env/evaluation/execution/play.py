"""A chain that is played one call at a time. Its state is rebuilt from the actions in its play folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from past_env.core.errors import UsageError
from past_env.core.tool import Tool
from past_env.engine.calls import as_data
from past_env.envs.chain import SessionChain
from past_env.envs.make import make_chain
from past_env.evaluation.execution.content import as_resolved, family_digest
from past_env.evaluation.limits import within_limits
from past_env.grading.version import VERSION, search_was_corrected
from past_env.storage import play_folder
from past_env.storage.folders import usable_path
from past_env.storage.play_folder import PlayHeader, PlayLog, PlayStep


class _Replayed(NamedTuple):
    env: SessionChain
    verdicts: list[dict[str, Any]]


class PlayFolder:
    """The chain in a play folder. Opening one only reads it, so that needs nothing of the version that wrote it."""

    def __init__(self, folder: Path) -> None:
        self._folder = usable_path(folder)
        self._log = PlayLog(self._folder)

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(folder)

    @classmethod
    def start(
        cls,
        folder: Path,
        family: str | None,
        seed: int,
        split: str,
        persistence: bool,
        controls: bool,
        world: Path | None = None,
        keywords: Mapping[str, Any] | None = None,
    ) -> Self:
        """Start a chain in the folder. `keywords` are further ones of the environment, as JSON values."""
        folder = usable_path(folder)
        play_folder.require_no_chain(folder)
        keywords = {**(keywords or {}), "world": world}
        env = make_chain(family=family, split=split, controls=controls, persistence=persistence, **keywords)
        observation, info = env.reset(seed=within_limits("seed", seed))
        keywords = as_resolved(env, keywords)
        header = PlayHeader(
            content=family_digest(info["family"], split, keywords) if world else "",
            grader=VERSION,
            family=info["family"],
            seed=seed,
            split=split,
            persistence=persistence,
            controls=controls,
            text=observation["text"],
            world=keywords.pop("world"),
            keywords=keywords,
        )
        play_folder.create(folder, header)
        return cls(folder)

    @property
    def header(self) -> PlayHeader:
        return self._log.header

    @property
    def entries(self) -> list[PlayStep]:
        return self._log.steps

    @property
    def over(self) -> bool:
        return bool(self.entries) and self.entries[-1].last

    @property
    def verdicts(self) -> list[dict[str, Any]]:
        """The verdict on each finished session, as it was written down."""
        return [step.verdict for step in self.entries if step.verdict]

    def current_verdicts(self) -> list[dict[str, Any]]:
        """The verdicts of today's grader, since an older one may have begun the chain.

        A chain that can no longer be played has the verdicts that were written down.
        """
        if self.header.grader == VERSION:
            return self.verdicts
        try:
            return self._replayed(self.entries).verdicts
        except UsageError:
            return self.verdicts

    @property
    def opening(self) -> str:
        """The first text of the current session."""
        return next((step.text for step in reversed(self.entries) if step.verdict), self.header.text)

    def tools(self) -> list[Tool]:
        """The tools that are on offer now."""
        return self._tools_after(self.entries)

    def has_new_tools(self) -> bool:
        """Whether the session that has just opened has other tools than the last one opened with."""
        openings = [count for count, step in enumerate(self.entries[:-1], 1) if step.verdict]
        before = self._tools_after(self.entries[: max(openings, default=0)])
        return [tool.schema() for tool in before] != [tool.schema() for tool in self.tools()]

    def step(self, action: str, session: int | None = None) -> PlayStep:
        """Carry out an action and write it down. If a session is given, the action is meant for that one alone."""
        with play_folder.locked(self._folder):
            self._log = PlayLog(self._folder)  # Another command may have moved the chain on.
            if self.over:
                raise UsageError("This chain is over. See its results with --show, or start in another folder.")
            if session not in (None, len(self.verdicts)):
                raise UsageError("Another command has ended this session.")
            observation, _, last, _, info = self._replayed(self.entries).env.step(action)
            step = PlayStep(action=action, text=observation["text"], verdict=info.get("verdict"), last=last)
            self._log.append(step)
        return step

    def _tools_after(self, steps: list[PlayStep]) -> list[Tool]:
        episode = self._replayed(steps).env.episode
        mask = episode.observation()["tool_mask"]
        return [tool for tool, offered in zip(episode.tools.values(), mask, strict=True) if offered]

    def _replayed(self, steps: list[PlayStep]) -> _Replayed:
        """Take these steps in a new environment, and check that each gives the text that was written down."""
        header = self.header
        keywords = header.env_keywords()
        env = make_chain(**keywords)
        observation, _ = env.reset(seed=header.seed)
        same_world = not header.world or header.content == family_digest(header.family, header.split, keywords)
        if not same_world or observation["text"] != header.text:
            raise self._other_content()
        verdicts = []
        for step in steps:
            if not env.episode.running:
                raise self._other_content()
            observation, _, _, _, info = env.step(step.action)
            if observation["text"] != step.text and not search_was_corrected(as_data(step.action), header.grader):
                raise self._other_content()
            if "verdict" in info:
                verdicts.append(info["verdict"])
        return _Replayed(env, verdicts)

    def _other_content(self) -> UsageError:
        return UsageError(
            f"{self._log.path} cannot be continued: it was edited, or made by a version that generates other content. "
            "Its transcript can still be read. Start again in another folder."
        )
