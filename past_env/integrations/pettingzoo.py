"""The negotiation as a PettingZoo env: one `Episode` of the family `negotiate` for each assistant, kept in step."""

import copy
from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np
from gymnasium import Space
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.system.terminal import printable
from past_env.engine.step import Outcome
from past_env.engine.toolbox import Offer
from past_env.envs.base import DRAWN_SEEDS, Info, MultiAgentEnv, Observation, flag, read_options, whole_number
from past_env.envs.episode import Episode, with_rows
from past_env.envs.settings import read_settings
from past_env.envs.spaces import CallSpace, observation_space
from past_env.families.negotiation.negotiate import Options, negotiate, write_seat
from past_env.families.negotiation.rounds import exchange, is_waiting
from past_env.families.negotiation.sessions import NegotiationSession
from past_env.families.negotiation.weeks import Week
from past_env.grading.verdict import Verdict
from past_env.tasks.family import Family

WAITING = "Waiting for the other assistants. No action is needed, and any is ignored."

Results = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]


class NegotiationEnv(MultiAgentEnv, ParallelEnv):  # type: ignore[misc]
    """What `past_env.negotiation_env` makes.

    In a step, each assistant that is not waiting makes one call in its own workspace. A call that takes an assistant
    to the end of the round is answered only when all have got there, and the round's post has been exchanged.
    """

    metadata = {"name": "past_negotiation_v0", "render_modes": ["ansi", "human"], "is_parallelizable": True}  # noqa: RUF012

    def __init__(self, persistence: bool = True, scripted: int = 0, **keywords: Any) -> None:
        self._persistence = flag("persistence", persistence)
        self._own = {name: keywords.pop(name) for name in negotiate.keywords if name in keywords}
        self.settings = read_settings(keywords, ("persistence", "scripted", *negotiate.keywords))
        if self.settings.world or self.settings.difficulty > 1:
            raise UsageError("A negotiation takes no world and no difficulty. Give it a level.")
        self._family = negotiate.with_options(self._own)
        assert isinstance(self._family.options, Options)
        assistants = self._own["assistants"] = self._family.options.sizes.assistants  # A later level keeps the agents.
        if whole_number("number of scripted assistants", scripted) >= assistants:
            raise UsageError(f"At most {assistants - 1} of {assistants} assistants can be scripted, not {scripted}.")

        self.render_mode = self.settings.render_mode
        self.possible_agents = [f"assistant_{seat}" for seat in range(assistants - scripted)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space(len(self.offers)) for agent in self.possible_agents}
        self.action_spaces = {agent: CallSpace() for agent in self.possible_agents}
        for space in self.action_spaces.values():
            space.any_name = bool(self.offers)
        self._seeds, _ = seeding.np_random()
        self._episodes: list[Episode] = []
        self._held: dict[int, Outcome] = {}
        """By seat, the last call of each assistant that waits for the round to end."""
        self._verdicts: dict[int, Verdict] = {}
        """By seat, the verdict on each assistant that waits for the session to end."""

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self.settings.offers

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """Begin a chain. The options are `variant`, and `level`, which lasts and keeps the number of assistants."""
        chosen = read_options(options, "variant", "level", "options")  # PettingZoo's API test passes the last.
        variant = whole_number("variant", chosen.get("variant", 0))
        seed = None if seed is None else whole_number("seed", seed)
        if options and "level" in options:
            self._family = negotiate.with_options({**self._own, "level": options["level"]})
        if seed is None:
            seed = int(self._seeds.integers(DRAWN_SEEDS))
        else:
            self._seeds, seed = seeding.np_random(seed)
        seats = range(len(self.possible_agents))
        specs = [self.settings.spec(self._family_of(seat), seed, variant, controls=False) for seat in seats]
        self._episodes = [Episode(self.settings, spec, seed, self._persistence) for spec in specs]
        self.agents, self._held, self._verdicts = [*self.possible_agents], {}, {}
        return self._show(new_session=True)

    def step(self, actions: Mapping[str, Any]) -> Results:
        """Take one call from each assistant that is not waiting. Rewards come when all have ended the session."""
        for seat, action in self._by_seat(actions).items():
            self._held[seat] = self._episodes[seat].act(action)
        if len(self._held) == len(self._episodes):
            self._held = exchange(self._week, self._held)
        for seat in [seat for seat, outcome in self._held.items() if not is_waiting(self._week, outcome.state)]:
            if verdict := self._episodes[seat].conclude(self._held.pop(seat)):
                self._verdicts[seat] = verdict
        if len(self._verdicts) == len(self._episodes):
            return self._end_session()
        observations, infos = self._show(new_session=False)
        return observations, self._for_all(0.0), self._for_all(False), self._for_all(False), infos

    def render(self) -> str | None:
        """What each assistant has last read."""
        if self.render_mode is None:
            return None
        seats = zip(self.possible_agents, self._episodes, strict=False)
        text = "\n\n".join(f"=== {agent}\n{printable(episode.outcome.text)}" for agent, episode in seats)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def fingerprint(self) -> tuple[object, ...]:
        if not self._episodes:
            raise ResetNeeded("There is no session yet. Call reset first.")
        held = [(seat, with_rows(outcome.state), outcome.text) for seat, outcome in sorted(self._held.items())]
        return [episode.fingerprint() for episode in self._episodes], held, sorted(self._verdicts.items())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """States and settings never change, so a copy shares them."""
        twin = memo[id(self)] = copy.copy(self)
        twin.__dict__.update(_held={**self._held}, _verdicts={**self._verdicts})
        for name in ("agents", "action_spaces", "_seeds", "_episodes"):
            twin.__dict__[name] = copy.deepcopy(self.__dict__[name], memo)
        return twin

    @property
    def _week(self) -> Week:
        session = self._episodes[0].session
        assert isinstance(session, NegotiationSession)
        return session.week

    def _family_of(self, seat: int) -> Family:
        return self._family._replace(write=partial(write_seat, seat, len(self.possible_agents), self.settings.size))

    def _waits(self, seat: int) -> bool:
        return seat in self._held or seat in self._verdicts

    def _by_seat(self, actions: Mapping[str, Any]) -> dict[int, Any]:
        """The actions of the assistants that are not waiting. A mistake is found before anything has changed."""
        if not self.agents:
            raise ResetNeeded("No episode is running. Call reset before the next step.")
        if not isinstance(actions, Mapping):
            raise UsageError(f"The actions should be a dict by agent, not {quoted(actions)}.")
        for agent in actions:
            require_known("agent", agent, self.agents)
        acting = {seat: agent for seat, agent in enumerate(self.agents) if not self._waits(seat)}
        if missing := [agent for agent in acting.values() if agent not in actions]:
            raise UsageError(f"{missing[0]} is not waiting, so it needs an action.")
        return {seat: actions[agent] for seat, agent in acting.items()}

    def _end_session(self) -> Results:
        verdicts = {agent: self._verdicts[seat] for seat, agent in enumerate(self.agents)}
        told = [episode.verdict_info(self._verdicts[seat]) for seat, episode in enumerate(self._episodes)]
        goes_on = [episode.advance() for episode in self._episodes][0]  # noqa: RUF015 (every episode has to advance)
        self._verdicts = {}
        observations, infos = self._show(new_session=goes_on)
        for info, verdict in zip(infos.values(), told, strict=True):
            info["verdict"] = verdict
        if not goes_on:
            self.agents = []
        rewards = {agent: verdict.reward for agent, verdict in verdicts.items()}
        return observations, rewards, self._for_all(not goes_on), self._for_all(False), infos

    def _show(self, new_session: bool) -> tuple[dict[str, Observation], dict[str, Info]]:
        observations, infos = {}, {}
        for seat, (agent, episode) in enumerate(zip(self.possible_agents, self._episodes, strict=True)):
            observations[agent], infos[agent] = episode.observation(new_session), episode.info()
            infos[agent]["waiting"] = self._waits(seat)
            if self._waits(seat):
                only_wait = np.array([name == "wait" for name in episode.tools], np.int8)
                observations[agent].update(text=WAITING, tool_mask=only_wait)
                infos[agent]["error"] = ""
        if self.render_mode == "human":
            self.render()
        return observations, infos

    def _for_all(self, value: Any) -> dict[str, Any]:
        return dict.fromkeys(self.possible_agents, value)
