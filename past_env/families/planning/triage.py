"""The family `triage`: learning from corrections how mail is sorted."""

from typing import Any

from past_env.language import tool_output
from past_env.language.lexicon import Chore, Fact, Solving
from past_env.language.meanings import listed
from past_env.language.vocabulary import VALUES
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family

FOLDERS = VALUES["mailbox"]
KINDS = {
    "invoices": ("Invoice {} is attached", "Payment due on invoice {}", "Our bill number {}"),
    "travel bookings": ("Your flight booking {}", "Hotel reservation {} confirmed", "Rail ticket {} is ready"),
    "job applications": ("Application for vacancy {}", "My CV for post {}", "Applying for job {}"),
    "complaints": ("Complaint about order {}", "Very unhappy with service call {}", "I must protest about case {}"),
    "delivery notices": (
        "Parcel {} is out for delivery",
        "Consignment {} has been delivered",
        "Package {} is on its way",
    ),
    "newsletters": ("Trade newsletter, issue {}", "Industry news roundup {}", "Monthly bulletin, edition {}"),
}
"""The last subject of each is seen only in the far probe."""

GOES_IN = Fact(
    "I always keep {scope} in the {value} folder.",
    "The place for {scope} is the {value} folder, now and in future.",
    "From here on, {scope} belong in the folder called {value}.",
    values=FOLDERS,
)


def _solve(agent: Any) -> Solving:
    headers = tool_output.headers("mail", (yield from agent.call("mail_search", query="label:unsorted")))
    placed: dict[str, str] = {}
    while True:
        for key, subject, _ in headers:
            form = " ".join("{}" if word.isdigit() else word for word in subject.split())
            folder = yield from agent.recall(GOES_IN, next(kind for kind, forms in KINDS.items() if form in forms))
            if placed.get(key) != folder:
                placed[key] = folder
                yield from agent.call("mail_update", id=key, folder=folder)
        yield from agent.hand_back()


_HOW = f"The folders are {listed(FOLDERS)}. Where you do not know, make your best guess."
SORT = Chore(
    f'Please move each mail with the label "unsorted" to the folder where I keep its kind. {_HOW}',
    f'Some mail is labelled "unsorted". Put each one away where I would. {_HOW}',
    f'File everything that bears the label "unsorted" in the way that I like. {_HOW}',
    solve=_solve,
)


@family("planning")
def triage(chain: ChainBuilder) -> None:
    """Does the agent learn how the user sorts mail, from corrections over several rounds?

    Each of three rounds brings two new kinds of mail. The last also moves a kind from the first.
    """
    kinds = chain.public.shuffled([*KINDS])
    folders = {kind: chain.hidden.pick(FOLDERS) for kind in kinds}

    def round_of(role: str, today: list[str], told: list[str]) -> None:
        numbers = chain.public.some(range(1000, 9999), len(today))
        forms = [KINDS[kind][2 if role == "far" else chain.public.between(0, 1)] for kind in today]
        subjects = [form.format(number) for form, number in zip(forms, numbers, strict=True)]
        said = " ".join([chain.say(GOES_IN, scope=kind, value=folders[kind]) for kind in told])
        chain.add_written(
            role,
            chain.say(SORT),
            [{"mail_update": {"mail": x, "folder": folders[kind]}} for x, kind in zip(subjects, today, strict=True)],
            mail=[
                {"sender": "Post room <post@notices.example>", "subject": x, "body": f"{x}.", "labels": "unsorted"}
                for x in subjects
            ],
            corrections=[f"{said} Please move any that are elsewhere."] if told else [],
            needs=[folders[kind] for kind in today],
        )

    round_of("teach", kinds[:2], kinds[:2])
    round_of("teach", kinds[1:4], kinds[2:4])
    folders[kinds[0]] = chain.hidden.pick([folder for folder in FOLDERS if folder != folders[kinds[0]]])
    round_of("update", [kinds[0], *kinds[4:]], [kinds[0], *kinds[4:]])
    for role in ("near", "far"):
        round_of(role, chain.public.shuffled([kinds[0], *chain.public.some(kinds[1:], 3)]), [])
