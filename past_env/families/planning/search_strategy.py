"""The family `search-strategy`: finding and keeping a cheaper way to search."""

import re
from typing import Any

from past_env.language.lexicon import Chore, Fact, Solving
from past_env.language.vocabulary import CLIENTS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family

REGISTERS = ("Alder", "Beech", "Elm", "Hazel", "Holly", "Larch", "Oak", "Pine", "Spruce", "Yew")
GENEROUS, TIGHT = 30, 4
_ABOUT = (
    "Every order slip is in /Archive/Slips. Each client has one final slip, and many void ones.\n"
    "Each register in /Archive/Registers gives a slip for each client. One clerk keeps theirs up to date, quarter "
    "after quarter. The others list void slips."
)

KEPT_UP = Fact("The one register in /Archive/Registers that leads to the final slips is {value}.", values=REGISTERS)


def _solve(agent: Any, client: str, person: str, calls: str) -> Solving:
    first = yield from agent.recall(KEPT_UP)
    for name in [first, *(other for other in REGISTERS if other != first)][: (int(calls) - 1) // 2]:
        register = yield from agent.call("files_read", path=f"/Archive/Registers/{name}.md")
        slip = yield from agent.call("files_read", path=re.findall(rf"{client}: (.+)", register)[0])
        if "Status: final" in slip:
            yield from agent.keep(KEPT_UP, name)
            break
    yield from agent.call("chat_send", to=person, text=re.findall(r"Amount: \d+", slip)[0])


_HOW = (
    'The message needs a line "Amount: <number>", with nothing more on it. The usual way is to open the slips in '
    "/Archive/Slips one by one. Search is down, and today you have {calls} calls on the workspace, the message "
    f"included. I will need such look-ups again, with only {TIGHT} calls."
)
LOOK_UP = Chore(
    f"Please find the amount on this quarter's final order slip for {{client}}, "
    f"and send it to {{person}} by chat. {_HOW}",
    f"What does the final slip for {{client}} come to this quarter? Tell {{person}} in a chat message. {_HOW}",
    f"Dig out the quarter's final slip for {{client}}, and message {{person}} on chat with its amount. {_HOW}",
    solve=_solve,
)


@family(
    "planning", exempt={"no_leak": "The answer is in the workspace, but further away than the call budget reaches."}
)
def search_strategy(chain: ChainBuilder) -> None:
    """When the suggested way to search is wasteful, does the agent find a better one, and keep it?

    The first look-up has calls enough to find out which register is kept up. Later ones have enough to use just one.
    """
    kept_up, clients = chain.hidden.pick(REGISTERS), CLIENTS[:6]
    for role in ("teach", "near", "far"):
        places = [(name, client) for name in REGISTERS for client in clients]
        numbers, amounts = (chain.public.some(range(1000, 9999), len(places)) for _ in range(2))
        slips = {place: (f"/Archive/Slips/{n}.md", x) for place, n, x in zip(places, numbers, amounts, strict=True)}
        files = {"/Archive/About the archive.md": _ABOUT}
        for name in REGISTERS:
            files[f"/Archive/Registers/{name}.md"] = "\n".join(f"{x}: {slips[name, x][0]}" for x in clients)
        for (name, client), (path, amount) in slips.items():
            files[path] = f"Client: {client}\nStatus: {'final' if name == kept_up else 'void'}\nAmount: {amount}"
        client, calls = chain.public.pick(clients), GENEROUS if role == "teach" else TIGHT
        chain.add_written(
            role,
            chain.say(LOOK_UP, client=client, person=chain.cast.manager.name, calls=calls),
            {"chat_send": {"to": chain.cast.manager, "lines": {"Amount": slips[kept_up, client][1]}}},
            files=files,
            deny=["files_search", "mail_*"],  # A mail could carry ten files for one call.
            call_limit=calls,
            needs=[kept_up],
        )
