"""`rate`: plays the rounds that the search asks for, and sums them up. docs/apprentice.md defines each key."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from past_env.agents.protocol import Factory
from past_env.core.errors import Unavailable, UsageError
from past_env.core.rng import number
from past_env.core.system.api_keys import concealed
from past_env.envs.base import flag
from past_env.envs.chain import SessionChain
from past_env.evaluation.execution.agent_spec import AgentSpec
from past_env.evaluation.execution.budget import Budget, Metered
from past_env.evaluation.execution.guard import Guarded
from past_env.evaluation.execution.isolation import Isolated
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.workers import Executor, Lost, Progress, executor
from past_env.evaluation.limits import within_limits
from past_env.evaluation.metrics.chance import chance
from past_env.evaluation.metrics.summary import FORMAT, rounded
from past_env.evaluation.metrics.warnings import counted, unbounded_warning
from past_env.evaluation.rating.search import search
from past_env.evaluation.runs.ceiling import reference_curve
from past_env.evaluation.runs.families import chosen_environment
from past_env.evaluation.runs.recording import record_chain
from past_env.families.apprentice.dials import DEFAULT_LEVEL, MAX_LEVEL
from past_env.families.apprentice.jobs import SUITE
from past_env.storage.run_records import ChainKey, StoredChain

T = TypeVar("T")
DEFAULT_ROUNDS = 5
_FEWEST_CASES = 20
"""In a round with fewer probe cases, the gain scatters more than the posterior allows for."""
_NOT_TAKEN = ("level", "policy", "told", "controls", "persistence")


def rate(
    agent: str | Factory,
    *,
    family: str | Iterable[str] | None = None,
    split: str = "test",
    seed: int = 0,
    rounds: int = DEFAULT_ROUNDS,
    isolate: bool = False,
    workers: int = 1,
    concurrency: int = 1,
    agent_args: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Estimate the level of the apprentice suite at which an agent gets half of `reference`'s gain over chance.

    A round is one chain of each family at one level, with persistence on. At most `rounds` are played. The other
    arguments are those of `bench`.
    """
    if refused := [name for name in _NOT_TAKEN if name in keywords]:
        raise UsageError(f"rate chooses the level and hides the policy, so it takes no {refused[0]!r}.")
    seed, rounds = within_limits("seed", seed), within_limits("rounds", rounds)
    workers, concurrency = within_limits("workers", workers), within_limits("concurrency", concurrency)
    # Keywords that do not suit some level should show before any work is done.
    levels = {level: _Level.of(level, family, split, keywords) for level in range(1, MAX_LEVEL + 1)}
    env = levels[DEFAULT_LEVEL].env
    sessions = len(env.settings.spec(next(iter(env.families.values())), 0, 0, False).sessions)
    if sessions < 2:
        raise UsageError("A chain of one session has no probe, so there is nothing to measure.")
    spec = AgentSpec(agent, agent_args or {})
    spec.factory()
    travels = flag("isolate", isolate) or workers > 1
    plugins = Plugins.of(env) if travels else Plugins()
    worker = _Worker(spec.packed() if travels else spec.factory, plugins, isolate, Budget())

    with ExitStack() as stack:
        pool = stack.enter_context(closing(executor(workers, None, concurrency)))
        stack.callback(worker.budget.halt)
        player = _Rounds(pool, worker, levels, seed, partial(_report, progress, rounds))
        found = search(player.agent_gain, player.reference_gain, rounds)

    level, low, high = found.rating
    home = max((chain.home_size for chain in player.chains if chain.home_size), key=lambda x: (x.unbounded, x.bytes))
    warnings = [concealed(text, spec.secrets) for text in _warnings(player.chains)]
    if (cases := min(levels[played.level].probe_cases for played in found.rounds)) < _FEWEST_CASES:
        warnings.append(f"A round had only {counted(cases, 'probe case')}, so the interval is too narrow. Play more.")
    result = {
        "format": FORMAT,
        "rating": found.in_words(level),
        "interval": [found.in_words(low), found.in_words(high)],
        "level": level,
        "ci": [low, high],
        "rounds": [played._asdict() | {"share": played.gain / played.reference_gain} for played in found.rounds],
        "sessions": sessions * len(player.chains),
        "sweep_sessions": sessions * len(env.families) * found.top,
        "home": home.model_dump() | {"unbounded": home.unbounded},
        "warnings": [unbounded_warning(home), *warnings] if home.unbounded else warnings,
    }
    return dict(rounded(result))


class _Level(NamedTuple):
    env: SessionChain
    keywords: dict[str, Any]

    @classmethod
    def of(cls, level: int, family: Any, split: str, given: dict[str, Any]) -> "_Level":
        env, keywords = chosen_environment(SUITE, None, family, split, {**given, "level": level, "controls": False})
        return cls(env, {**keywords, "split": split})

    @property
    def probe_cases(self) -> int:
        chains = [self.env.settings.spec(family, 0, 0, False) for family in self.env.families.values()]
        return sum(int(session.tags["cases"]) for chain in chains for session in chain.sessions[1:])

    @property
    def chance(self) -> float:
        return fmean(chance(name, self.keywords["split"], family) for name, family in self.env.families.items())


class _Worker(NamedTuple):
    """All that a thread or a process needs to play a chain of a round."""

    load_factory: Callable[[], Factory]
    plugins: Plugins
    isolate: bool
    budget: Budget

    def agent(self, keywords: dict[str, Any], seed: int, family: str) -> StoredChain:
        self.plugins.load()
        host: Factory
        if self.isolate:
            host = partial(Isolated, partial(self.plugins.before, self.load_factory), None)
        else:
            host = partial(Guarded, self.load_factory())
        chain = record_chain(partial(Metered, host, self.budget), ChainKey(family, seed, 0, "on"), keywords, False)
        for session in chain.sessions:  # A rating needs no transcripts.
            session.steps, session.trace = [], None
        return chain

    def reference(self, keywords: dict[str, Any], seed: int, family: str) -> float:
        self.plugins.load()
        return fmean(reference_curve(family, seed, keywords)[1:])


class _Rounds:
    """Plays the chains of a round, and keeps the agent's."""

    def __init__(
        self, pool: Executor, worker: _Worker, levels: dict[int, _Level], seed: int, done: Callable[[int], None]
    ) -> None:
        self.chains: list[StoredChain] = []
        self._pool, self._worker, self._levels = pool, worker, levels
        self._seed = seed
        self._done = done

    def agent_gain(self, level: int, draw: int) -> float:
        chains = self._played(self._worker.agent, level, draw)
        self.chains += chains
        self._done(len(self.chains) // len(chains))
        shares = [probe.verdict.reward for chain in chains for probe in chain.probes]
        return fmean(shares) - self._levels[level].chance

    def reference_gain(self, level: int, draw: int) -> float:
        return fmean(self._played(self._worker.reference, level, draw)) - self._levels[level].chance

    def _played(self, play: Callable[[dict[str, Any], int, str], T], level: int, draw: int) -> list[T]:
        env, keywords = self._levels[level]
        seed = number("rate", self._seed, level, draw)
        results = dict(self._pool.run(partial(play, keywords, seed), env.families))
        played = []
        for family in env.families:
            if isinstance(result := results[family], Lost):
                raise Unavailable(f"The chain of {family} at level {level} was lost. {result.reason}")
            played.append(result)
        return played


def _report(progress: Progress | None, most: int, done: int) -> None:
    if progress:
        progress(done, most)


def _warnings(chains: list[StoredChain]) -> Iterator[str]:
    sessions = [session for chain in chains for session in chain.sessions]
    if errors := [session.error.partition("\n")[0] for session in sessions if session.error]:
        count = counted(len(errors), "session")
        yield f"The agent broke down in {count}, which scored 0 unless a review had begun. First: {errors[0][:300]}"
    for text, times in Counter(text for session in sessions for text in session.warnings).most_common(5):
        yield f"{text} ({counted(times, 'time')})"
