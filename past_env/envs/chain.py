"""A chain of sessions as one Gymnasium episode, because a note saved now pays off sessions later."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

import gymnasium as gym

from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.rng import number
from past_env.engine.toolbox import Offer
from past_env.envs.base import BaseEnv, Info, Observation, Result, flag, read_options, whole_number
from past_env.envs.episode import Episode
from past_env.envs.settings import Settings, read_settings
from past_env.envs.workspace import WorkspaceEnv
from past_env.families import Family, known_families, list_families
from past_env.tasks.difficulty import CONTESTED
from past_env.tasks.specs import ChainSpec

_AT_RESET = ("level", "policy")
"""The families' own keywords that a reset may change, for a curriculum."""


class SessionChain(BaseEnv[Any]):
    """An environment whose episode is a whole chain: the sessions of one instance of a family, one after another.

    Only the store crosses a session boundary, and with `persistence=False` not even that.

    Args:
        env: A `WorkspaceEnv`. The chain plays its sessions in a copy of it.
        persistence: Whether the store is kept from one session to the next.
        family: One name or several. Each reset picks one of them by its seed. By default, all of the capability's.
        capability: `memory`, `procedural`, `information` or `update`, or the name of a suite.
        controls: Whether to add the control sessions.
        **keywords: These override the keywords that `env` was made with. They may include the families' own, such as
            `level` in the apprentice suite.

    Example:
        >>> env = past_env.SessionChain(past_env.WorkspaceEnv(), persistence=False, family="preference")
        >>> observation, info = env.reset(seed=0)
        >>> info["role"]
        'teach'
    """

    _changing = ("workspace",)
    _keywords: tuple[str, ...] = ("persistence", "family", "capability", "controls")

    def __init__(
        self,
        env: gym.Env[Any, Any],
        persistence: bool = True,
        *,
        family: str | Iterable[str] | None = None,
        capability: str | None = None,
        controls: bool = False,
        **keywords: Any,
    ) -> None:
        workspace = getattr(env, "unwrapped", None)
        if not isinstance(workspace, WorkspaceEnv):
            raise UsageError(f"A SessionChain wraps a past_env.WorkspaceEnv, not {quoted(env)}.")
        self._persistence = flag("persistence", persistence)
        self._controls = flag("controls", controls)
        self._capability = capability
        self.workspace = copy.deepcopy(workspace)

        # Keywords such as `deny` may name the families' own tools, so the families come first, unless a world is one.
        keywords = {**workspace.settings.keywords, **keywords}
        self.families = {} if keywords.get("world") else self._chosen(family)
        family_tools = tuple([name for found in self.families.values() for name in found.tools])
        own = _keywords_of(self.families)
        self._family_keywords = {name: copy.deepcopy(keywords.pop(name)) for name in own if name in keywords}
        self._first_level = self._family_keywords.get("level")
        self.workspace.configure(read_settings(keywords, (*self._keywords, *own), family_tools))
        self._on_offer = self.families or self._chosen(family)
        self.families = _configured(self._on_offer, self._family_keywords)
        _require_difficulty(self.settings.difficulty, self.families)

        self.render_mode = self.workspace.render_mode
        self.observation_space = self.workspace.observation_space
        self.action_space = copy.deepcopy(self.workspace.action_space)

    @property
    def episode(self) -> Episode:
        return self.workspace.episode

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self.workspace.offers

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        own = [name for name in _AT_RESET if options is not None and name in _keywords_of(self._on_offer)]
        chosen = read_options(options, "family", "variant", "difficulty", *own)
        variant = whole_number("variant", chosen.get("variant", 0))
        keywords, usual, settings = self._family_keywords, self.families, self.settings
        if changed := {name: options[name] for name in own if options and name in options}:
            keywords = keywords | copy.deepcopy(changed)
            if keywords.get("level") is None:
                keywords["level"] = self._first_level
            usual = _configured(self._on_offer, keywords)
        if "difficulty" in chosen:
            settings = settings.at_difficulty(chosen["difficulty"])
            _require_difficulty(settings.difficulty, usual)
        families = _configured(self._chosen(chosen["family"]), keywords) if "family" in chosen else usual
        # At difficulties 2 and 3, released programs may ask for a family of another suite, which has no level.
        if not families.keys() <= usual.keys() and (
            settings.difficulty >= CONTESTED or "level" in _keywords_of(families)
        ):
            _require_difficulty(settings.difficulty, families)
        seed = self._reseed(seed)
        family = [*families.values()][number(settings.split, seed, "family") % len(families)]
        if not {*family.tools} <= {offer.tool for offer in settings.offers}:
            raise UsageError(f"{family.name} has tools of its own, so name it when the environment is made.")
        spec = settings.spec(family, seed, variant, self._controls)
        # A level and a difficulty last, since an autoreset passes no options. A reset that is refused sets neither.
        self._family_keywords, self.families, self.workspace.settings = keywords, usual, settings
        return self.workspace.show_opening(self._new_episode(spec, seed))

    def step(self, action: Any) -> Result:
        result = self.workspace.step(action)
        _, reward, session_over, _, info = result
        if not (session_over and self.episode.advance()):
            return result
        opening, opening_info = self.workspace.show_opening(self.episode)
        return opening, reward, False, False, {**opening_info, "verdict": info["verdict"]}

    def render(self) -> Any:
        return self.workspace.render()

    def close(self) -> None:
        self.workspace.close()

    def _new_episode(self, spec: ChainSpec, seed: int) -> Episode:
        return Episode(self.settings, spec, seed, self._persistence)

    def _chosen(self, family: str | Iterable[str] | None) -> dict[str, Family]:
        if (world := self.settings.world) is None:
            known, names = known_families(), chosen_families(self._capability, family)
            if "lifelong" in names:
                raise UsageError("A stream is played by itself. Use PastBench-Lifelong-v0, or --suite lifelong.")
            return {name: known[name] for name in names}
        if world.is_sandbox:
            raise UsageError(f"{world.path} has no sessions. Open it with PastWorkspace-v0, or use it as a background.")
        if family not in (None, world.family.name, [world.family.name]):
            raise UsageError("Give a world or a family, not both.")
        return {world.family.name: world.family}


def _require_difficulty(difficulty: int, families: Mapping[str, Family]) -> None:
    if difficulty > 1 and not families.keys() & {*list_families(), "lifelong"}:
        raise UsageError("Only the 26 families and the streams have a difficulty. Leave it out.")
    if difficulty >= CONTESTED and "lifelong" in families:
        raise UsageError(f"A stream has no difficulty above {CONTESTED - 1}. Only the 26 families have.")


def _keywords_of(families: Mapping[str, Family]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for family in families.values() for name in family.keywords))


def _configured(families: dict[str, Family], keywords: Mapping[str, Any]) -> dict[str, Family]:
    """The families, each with those of the keywords that it takes. Options that suit one family leave only that."""
    if not keywords:
        return families
    configured = {
        name: family.with_options({key: keywords[key] for key in family.keywords if key in keywords})
        for name, family in families.items()
    }
    for family in configured.values():
        if family.options and (only := family.options.only_family()):
            if only not in configured:
                raise UsageError(f"These keywords are for the family {only}, which is not among those chosen.")
            return {only: configured[only]}
    return configured


def chosen_families(capability: str | None, family: str | Iterable[str] | None) -> tuple[str, ...]:
    """The names of the families asked for, in the catalogue's order."""
    known = list_families(capability)
    if family is None:
        return tuple(known)
    known += [
        name for name, found in known_families().items() if capability in (None, found.capability) and name not in known
    ]
    names = list(family) if isinstance(family, Iterable) and not isinstance(family, str) else [family]
    for name in names:
        require_known(f"{capability} family" if capability else "family", name, known)
    if not names:
        raise UsageError("The list of families is empty. Leave it out to get them all.")
    return tuple(name for name in known if name in names)
