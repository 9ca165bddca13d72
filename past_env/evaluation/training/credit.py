"""Credit that follows the store: which probes a session can help, and what they earned."""

from collections import defaultdict
from collections.abc import Sequence

from past_env.evaluation.execution.loop import SessionRecord


def future_rewards(records: Sequence[SessionRecord]) -> list[float | None]:
    """For each session of a chain, the mean reward of the later probes that its store reaches, if there are any."""
    totals: dict[int, float] = defaultdict(float)
    probes: dict[int, int] = defaultdict(int)
    found = []
    for record in reversed(records):
        store = record.session.store_index  # In a stream, each agent may have a store of its own.
        reaches = probes[store] and record.env.episode.passes_store_on
        found.append(totals[store] / probes[store] if reaches else None)
        if record.is_probe and record.session.inherits:
            totals[store] += record.verdict.reward
            probes[store] += 1
    return found[::-1]
