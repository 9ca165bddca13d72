"""The family `revise`: redoing a document from feedback."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Any

from past_env.language import tool_output
from past_env.language.lexicon import Chore, Solving
from past_env.language.vocabulary import CLIENTS, ROOMS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import WITHIN_A_SESSION, family

EVENTS = ("Summer workshop", "Partner day", "Product clinic", "Graduate fair", "Safety seminar")
WORDS: dict[str, Sequence[str]] = {
    "Venue": ROOMS,
    "Sponsor": CLIENTS,
    "Language": ("Dutch", "French", "German", "Italian", "Polish", "Spanish"),
    "Catering": ("buffet", "canapes", "picnic", "sandwiches", "soup", "tapas"),
}
NUMBERS: dict[str, Sequence[int]] = {"Budget": range(200, 900, 50), "Seats": range(40, 90, 5), "Speakers": range(8, 15)}
PROSE = ("The aim is to hear from people who use our work every day.", "Nobody should have to travel for over an hour.")
_POINTS = {
    "set": "The {label} line should say {value}.",
    "raise": "Put {label} up by {value} from what the draft has.",
    "lower": "Bring {label} down by {value} from what the draft has.",
    "drop": "Take the {label} line out altogether.",
    "keep": "Forget the earlier comment on {label}, which was fine in the draft.",
}


def _solve(agent: Any, title: str) -> Solving:
    draft = tool_output.body((yield from agent.call("files_read", path=f"/Drafts/{title}.md")))
    old = dict(re.findall(r"(?m)^(\w+): (.+)$", draft))
    new = {**old}
    for header in reversed(
        tool_output.headers("mail", (yield from agent.call("mail_search", query=f'subject:"{title}"')))
    ):
        text = yield from agent.call("mail_read", id=header.key)
        for kind, point in _POINTS.items():
            for found in re.finditer(point.format(label=r"(?P<label>\w+)", value=r"(?P<value>\w+)"), text):
                label, value = found["label"], found.groupdict().get("value", "")
                if kind in ("raise", "lower"):
                    value = str(int(old[label]) + int(value) * (1 if kind == "raise" else -1))
                new[label] = old[label] if kind == "keep" else value
    revised = re.sub(r"(?m)^(\w+): .+\n", lambda line: f"{line[1]}: {new[line[1]]}\n" if new[line[1]] else "", draft)
    yield from agent.call("files_write", path=f"/Drafts/{title}.md", content=revised)


_HOW = (
    "Where comments clash, the later one counts. Keep each line in its form, and all else as it is, and add no remarks."
)
REDO = Chore(
    f'Please revise the draft "{{title}}" in place, following all the feedback on it in my mail. {_HOW}',
    f'My inbox has comments on "{{title}}". Work every one of them into that file in /Drafts. {_HOW}',
    f'Bring the file "{{title}}" into line with what the reviewers have mailed me. {_HOW}',
    solve=_solve,
)


@family("planning", exempt=WITHIN_A_SESSION)
def revise(chain: ChainBuilder) -> None:
    """Can the agent redo a document from feedback, covering every point and breaking nothing?

    Three mails make five points. The last changes one of them again, and takes another back.
    """
    for role, title in zip(("near", "far"), chain.public.some(EVENTS, 2), strict=True):
        draw = chain.hidden
        draft = {label: str(chain.public.pick(values)) for label, values in (WORDS | NUMBERS).items()}
        (changed, twice, dropped, _), (raised, lowered, spared) = draw.shuffled([*WORDS]), draw.shuffled([*NUMBERS])
        new, first, second = (draw.pick([x for x in WORDS[y] if x != draft[y]]) for y in (changed, twice, twice))
        up, down = draw.between(2, 7), draw.between(2, 7)
        rounds: list[list[tuple[str, str, object]]] = [
            [("set", twice, first), ("raise", raised, up), ("raise", spared, down)],
            [("set", changed, new), ("lower", lowered, down), ("drop", dropped, "")],
            [("set", twice, second), ("keep", spared, "")],
        ]
        numbers = {raised: int(draft[raised]) + up, lowered: int(draft[lowered]) - down}
        mails = [
            {
                "sender": sender,
                "subject": f"Comments on {title}",
                "time": datetime.combine(chain.today - timedelta(1), time(10 + 2 * index)),
                "body": chain.prose(*(_POINTS[kind].format(label=label, value=x) for kind, label, x in points)),
            }
            for index, (sender, points) in enumerate(
                zip(chain.public.some(chain.cast.nameable, 3), rounds, strict=True)
            )
        ]
        path, lines = f"/Drafts/{title}.md", draft | {changed: new, twice: second, dropped: ""} | numbers
        wanted = {"files_write": {"path": path, "lines": lines, "exactly": _document(title, lines)}}
        chain.add_written(role, chain.say(REDO, title=title), wanted, files={path: _document(title, draft)}, mail=mails)


def _document(title: str, lines: Mapping[str, object]) -> str:
    stated = [f"{label}: {value}" for label, value in lines.items() if value]
    return "\n".join([f"# {title}", "", PROSE[0], "", *stated, "", PROSE[1]])
