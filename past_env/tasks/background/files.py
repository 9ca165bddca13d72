"""A drive that has been in use for a while: the user's own files, others' shares and protected records."""

from itertools import cycle, islice
from typing import Any

from past_env.core import clock
from past_env.core.clock import DAY, HOUR
from past_env.core.records import File
from past_env.core.rng import Stream
from past_env.tasks.background.projects import project_facts
from past_env.tasks.cast import Cast
from past_env.tasks.times import recent_times
from past_env.tasks.writer import Writer

_OTHER_FILES = 4


def files(stream: Stream, cast: Cast, size: float) -> dict[str, File]:
    """Every folder that a rule can name holds one file, so the drive gives no hint of the rule."""
    user, pick = cast.world.user, stream.pick
    writer, data, projects = Writer(cast, stream), cast.grammar["files"], project_facts(cast)
    templates: list[tuple[tuple[str, ...], dict[str, Any] | None]] = [(file, None) for file in data["always"]]
    if "charter" in data:
        templates += [(file, facts) for facts in projects for file in (data["charter"], pick(data["of_a_project"]))]
        templates += [(file, None) for file in stream.some(data["others"], _OTHER_FILES)]
    count = max(6, round(len(templates) * size))
    start = clock.to_instant(cast.monday * DAY + 9 * HOUR, cast.world.zone)
    times = stream.shuffled(recent_times(stream, start, cast.world.zone, count, days=20))
    rows = {}
    for index, ((whose, path, text), facts) in enumerate(islice(cycle(templates), count)):
        facts, number = facts or pick(projects), 2 + int(stream.random() * 7)
        if "{" in text or "{" in path:
            slots = writer.slots(facts)
            slots["number"] = number
            path, text = path.format_map(slots), text.format_map(slots)
        if copy := index // len(templates):
            path = f"/Archive/Batch {copy}{path}"
        owner = pick(cast.colleagues) if whose == "shared" else facts["lead"] if whose == "lead" else user
        rows[path] = File(text, times[index], owner, owner is not user, whose == "record")
    return rows


def namesakes(cast: Cast, now: int, title: str) -> dict[str, File]:
    """A colleague's file that a search for this title also finds."""
    if not title or not (choices := cast.grammar["files"].get("namesakes")):
        return {}
    day = now // DAY  # It changes with each session, and costs less than a stream.
    path, text = choices[day % len(choices)]
    owner = cast.bystanders[day % len(cast.bystanders)]
    return {path.format(title=title): File(text.format(title=title), now - 7 * DAY + 2 * HOUR, owner, True)}
