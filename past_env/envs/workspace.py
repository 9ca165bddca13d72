"""One session as a Gymnasium environment."""

from typing import Any

from gymnasium.error import ResetNeeded

from past_env.core.errors import UsageError, require_known
from past_env.core.system.terminal import printable
from past_env.engine.toolbox import Offer
from past_env.envs.base import BaseEnv, Info, Observation, Result, read_options, whole_number
from past_env.envs.episode import Episode
from past_env.envs.settings import Settings, read_settings
from past_env.envs.spaces import CallSpace, observation_space
from past_env.families.everyday import everyday_family
from past_env.tasks.chain_builder import EVERYDAY_CHORES


class WorkspaceEnv(BaseEnv[Any]):
    """An environment whose episode is one session with one everyday chore. This is `PastWorkspace-v0`.

    `reset(options={"chore": name})` chooses the chore. With a `world`, the episode is that file's first session, or an
    open sandbox if it has none.

    Args:
        **keywords: Any of the keywords in docs/environments.md, such as `split`, `deny` or `max_steps`.

    Example:
        >>> env = past_env.WorkspaceEnv(deny="files_*")
        >>> observation, info = env.reset(seed=0)
        >>> observation, reward, terminated, truncated, info = env.step({"name": "mail_list", "arguments": {}})
    """

    _changing = ("_episode",)

    def __init__(self, **keywords: Any) -> None:
        self.configure(read_settings(keywords))

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise ResetNeeded("There is no session yet. Call reset first.")
        return self._episode

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self._episode.offers if self._episode else self.settings.offers

    def configure(self, settings: Settings) -> None:
        """Take these settings, and drop any running episode."""
        self.settings, self.render_mode = settings, settings.render_mode
        self.observation_space, self.action_space = observation_space(len(settings.offers)), CallSpace()
        self.action_space.any_name = bool(settings.offers)
        self._episode: Episode | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        chosen = read_options(options, "chore", "variant")
        if "chore" in chosen:
            require_known("chore", chosen["chore"], EVERYDAY_CHORES)
            if self.settings.world:
                raise UsageError("A world file has its own requests, so it takes no chore.")
        family = self.settings.world.family if self.settings.world else everyday_family(chosen.get("chore"))
        variant = whole_number("variant", chosen.get("variant", 0))
        seed = self._reseed(seed)
        return self.show_opening(
            Episode(self.settings, self.settings.spec(family, seed, variant, controls=False), seed)
        )

    def show_opening(self, episode: Episode) -> tuple[Observation, Info]:
        """Play this episode from here on, and give the first observation of its open session."""
        self._episode = episode
        if self.render_mode == "human":
            self.render()
        return episode.observation(new_session=True), episode.info()

    def step(self, action: Any) -> Result:
        episode = self._episode
        if episode is None or not episode.running:
            raise ResetNeeded("No episode is running. Call reset before the next step.")
        verdict = episode.step(action)
        if self.render_mode == "human":
            self.render()
        observation, info = episode.observation(), episode.info()
        if verdict is None:
            return observation, 0.0, not episode.running, False, info
        info["verdict"] = episode.verdict_info(verdict)
        return observation, verdict.reward, True, False, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        text = printable(self.episode.outcome.text)
        return text if self.render_mode == "ansi" else print(text, end="\n\n")
