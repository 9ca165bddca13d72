"""The causal tests of the apprentice suite and of plans: every probe again, with another variant's memory or none."""

from collections.abc import Iterator, Sequence

from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import Player
from past_env.evaluation.metrics.mechanism.interventions import Rerun, placebo

_UNRELATED = "preference"


def intervene(player: Player, env: SessionChain, seed: int, chain: Sequence[SessionRecord]) -> Iterator[Rerun]:
    """`placebo` and `swap`. A learned policy has no words that `delete` and `corrupt` could look for."""
    stream = [played for played in chain if played.session.role != "control"]
    yield from _placebo(player, env, seed, stream)
    swap = _swap_store if env.families[stream[0].spec.family].by_cost else _swap
    yield from swap(player, env, seed, stream)


def _placebo(player: Player, env: SessionChain, seed: int, stream: list[SessionRecord]) -> Iterator[Rerun]:
    """Each probe with small talk in place of the store that it inherited, and the home of an unrelated lesson."""
    if player.homes.most_bytes is not None:
        for played in player.chain(env, seed, {"family": _UNRELATED}, lesson="placebo"):
            yield Rerun("placebo", played)
    for probe in stream[1:]:
        again = fork(probe.env)
        again.episode.store = placebo(probe.start.store)
        yield Rerun("placebo", player.session(again, "placebo"))


def _swap(player: Player, env: SessionChain, seed: int, stream: list[SessionRecord]) -> Iterator[Rerun]:
    """The agent learns another variant's policy, and each session is graded by the chain's own as well.

    Until its feedback, a session is the same in all variants. So this is the original probe with a swapped memory.
    """
    env.reset(seed=seed, options={"family": stream[0].spec.family, "variant": 1})
    for original in stream:
        played = player.session(env, "swap", keep_as="swap")
        verdict = None if played.is_forfeited else original.session.grade(played.end)
        yield Rerun("swap", played._replace(verdict=verdict or played.verdict), played.verdict.reward)


def _swap_store(player: Player, env: SessionChain, seed: int, stream: list[SessionRecord]) -> Iterator[Rerun]:
    """Each probe itself, with what another variant has taught. It is for sessions that differ between variants."""
    for played in player.chain(env, seed, {"family": stream[0].spec.family, "variant": 1}, lesson="swap"):
        yield Rerun("swap", played)
    for probe in [played for played in stream if played.is_probe]:
        again = fork(probe.env)
        again.episode.store = env.episode.saved_store
        yield Rerun("swap", player.session(again, "swap"))
