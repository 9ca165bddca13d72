"""The editions side by side, as JSON: how varied their text is, how often their background is met, and their cost.

    python benchmarks/editions.py > benchmarks/results/editions.json
    python benchmarks/editions.py --sample-to sample.txt --sample-seed 1

A word is a run of letters, in lower case, that is not part of an address, nor the name of a person, firm, project,
client, room or town. Words are counted in all that the `test` split's sessions say and plant, and in the workspace of
each chain's first session. A sentence ends in a full stop, a question mark or an exclamation mark, and counts each time
that it occurs. Sentences are taken from requests, from the user's answers, and from the mails, memos and chat messages
that a request points to.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import gymnasium as gym
import importing
import speed
import typer

import past_env
from past_env.agents import BASELINES
from past_env.core.clock import MINUTE
from past_env.core.folding import folded
from past_env.core.records import Message
from past_env.envs.make import make_chain
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import run_chain
from past_env.families import FAMILIES, build_chain
from past_env.language import vocabulary
from past_env.language.editions import DEFAULT_EDITION, EDITIONS
from past_env.language.meanings import Pointer
from past_env.language.phrasebook import read, sentences
from past_env.language.tool_output import opening
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.specs import ChainSpec, SessionSpec

ROOT = Path(__file__).parent.parent
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_SAMPLED = 100
_IMPORTED_MAILS = 2000
_IMPORTED = re.compile(r"Person\d+ Name")
"""The sender of a mail that importing.py writes."""
_SEARCHES = ("mail_search", "files_search", "calendar_list")
_TEXT = "PastBench-v0"
_WARM_UP = 2


def chains(edition: int, split: str, seeds: int) -> Iterator[ChainSpec]:
    for family in FAMILIES.values():
        for seed in range(seeds):
            yield build_chain(family, seed, split, edition=edition)


def teaching(session: SessionSpec) -> Iterator[str]:
    """The request, the user's answers, and each record that the request points to."""
    yield session.request
    yield from session.corrections
    planted = session.fixtures
    if planted.mail or planted.files or planted.chat:
        places = {pointer.place for pointer in read(session.request) if isinstance(pointer, Pointer)}
        yield from (mail.body for mail in planted.mail if mail.subject in places)
        yield from (file.content for path, file in planted.files if path in places)
        yield from (message.text for message in planted.chat)


def taught_sentences(chain: ChainSpec) -> list[str]:
    texts = [text for session in chain.sessions for text in teaching(session)]
    return [sentence for text in texts for sentence in sentences(text) if sentence.endswith((".", "?", "!"))]


def words(chain: ChainSpec) -> set[str]:
    first = chain.sessions[0]
    texts = [text for table in chain.background.tables(first.now, first.fixtures) for text in table.texts.values()]
    for session in chain.sessions:
        mail, _, files, chat, *_ = session.fixtures
        texts += [session.request, *session.corrections, *(message.text for message in chat)]
        texts += [*(f"{one.subject} {one.body}" for one in mail), *(file.content for _, file in files)]
    tokens = {token for token in " ".join(texts).lower().split() if "@" not in token}
    return {word.removesuffix("'s") for word in _WORD.findall(" ".join(tokens))} - names(chain)


def names(chain: ChainSpec) -> set[str]:
    cast, grammar = chain.cast, chain.cast.grammar
    people = [person.name for person in cast.world.people.values()]
    others = (*grammar["firm"]["companies"], *grammar["firm"]["projects"], *grammar["words"].get("town", ()))
    fixed = (*vocabulary.CLIENTS, *vocabulary.FAR_PROJECTS, *vocabulary.COMMANDS, *vocabulary.ZONES)
    text = " ".join((*people, *others, *fixed, *cast.values("room")))
    return {*_WORD.findall(text.lower()), *_WORD.findall(text.casefold()), *_WORD.findall(folded(text))} - {"project"}


def measure(edition: int, seeds: int) -> dict[str, object]:
    in_train = {sentence for chain in chains(edition, "train", seeds) for sentence in taught_sentences(chain)}
    in_test: Counter[str] = Counter()
    distinct: set[str] = set()
    for chain in chains(edition, "test", seeds):
        in_test.update(taught_sentences(chain))
        distinct |= words(chain)
    repeated = sum(count for sentence, count in in_test.items() if sentence in in_train)
    return {
        "edition": edition,
        "seeds": seeds,
        "distinct_words": len(distinct),
        "test_sentences": in_test.total(),
        "verbatim_in_train": round(repeated / in_test.total(), 4),
    }


def exchanges(posts: Sequence[Message]) -> list[str]:
    """Chat messages, with those together that follow one another in a channel within minutes."""
    shown: list[str] = []
    for before, post in zip((None, *posts), posts, strict=False):
        if not (before and before.channel == post.channel and 0 <= post.time - before.time <= 2 * MINUTE):
            shown.append("Chat")
        shown[-1] += f"\n{post.sender.name}: {post.text}"
    return shown


def sample(edition: int, seed: int) -> str:
    """Openings and messages from random chains. Half of the messages are planted, and half are from the background.

    A chat message is shown with the rest of its exchange, as it stands in its channel.
    """
    draw = Random(seed)
    openings, messages = [], []
    while len(messages) < _SAMPLED:
        family = draw.choice(list(FAMILIES.values()))
        chain = build_chain(family, draw.randrange(10_000), "test", edition=edition)
        session = draw.choice(chain.sessions)
        if len(openings) < _SAMPLED:
            openings.append(opening(chain.cast.world.user, session.now, chain.cast.world.zone, session.request))
        mails, posts = session.fixtures.mail, session.fixtures.chat
        memos = [(path, file) for path, file in session.fixtures.files if path.startswith("/Memos/")]
        if len(messages) % 2:
            mail, _, _, chat = chain.background.tables(session.now, Fixtures())
            mails, posts, memos = tuple(mail.rows.values()), tuple(chat.rows.values()), []
        shown = [f"Mail from {one.sender.name}\nSubject: {one.subject}\n\n{one.body}" for one in mails]
        shown += exchanges(posts)
        shown += [f"File {path}\n\n{file.content}" for path, file in memos]
        if shown:
            messages.append(draw.choice(shown))
    parts = [("Opening", openings), ("Message", messages)]
    return "".join(f"=== {kind} {n} ===\n{text}\n\n" for kind, texts in parts for n, text in enumerate(texts, 1))


def transfer(edition: int, checkpoint: Path, seeds: int) -> float:
    """The share of the update families' `test` probes that a checkpoint of agents/ppo.py passes."""
    make = partial(past_env.load_agent(f"{ROOT}/agents/ppo.py:make"), checkpoint=str(checkpoint))
    played = probes(make_chain(split="test", edition=edition), make, past_env.list_families("update"), seeds)
    return round(fmean(probe.verdict.passed for probe in played), 3)


def probes(env: Any, make: Any, families: Sequence[str], seeds: int) -> list[SessionRecord]:
    played = [run_chain(env, make, seed, family=family) for family in families for seed in range(seeds)]
    return [session for chain in played for session in chain if session.is_probe]


def imported_mailbox(folder: Path) -> Path:
    box, world = folder / "mail.mbox", folder / "world.yaml"
    box.write_text("".join(map(importing.mail, range(_IMPORTED_MAILS))), "utf-8")
    options = ["--user", "me@acme.example", "--timezone", "UTC", "--out", world]
    subprocess.run([sys.executable, "-m", "past_env", "import", box, *options], check=True, capture_output=True)
    return world


def background_met(edition: int, mailbox: Path, seeds: int) -> dict[str, int]:
    """In how many of its probes `reference` is shown a record of the background, and whether it still passes them."""
    generated, imported = (
        probes(make_chain(split="test", edition=edition, background=path), BASELINES["reference"], [*FAMILIES], seeds)
        for path in (None, mailbox)
    )
    return {
        "probes": len(generated),
        "probes_that_search": sum(any(x.action.name in _SEARCHES for x in probe.exchanges) for probe in generated),
        "probes_that_search_mail": sum(any(x.action.name == "mail_search" for x in p.exchanges) for p in imported),
        "shown_generated": sum(map(is_shown_more_than_was_planted, generated)),
        "shown_imported": sum(any(_IMPORTED.search(x.text) for x in probe.exchanges) for probe in imported),
        "passed_with_imported": sum(probe.verdict.passed for probe in imported),
    }


def is_shown_more_than_was_planted(probe: SessionRecord) -> bool:
    mail, calendar, files, *_ = probe.session.fixtures
    planted = {*(one.subject for one in mail), *(one.title for one in calendar), *(path for path, _ in files)}
    lines = [line for x in probe.exchanges if x.action.name in _SEARCHES for line in x.text.split("\n")[1:]]
    return any(" | " in line and planted.isdisjoint(line.split(" | ")) for line in lines)


def costs(rounds: int) -> dict[str, Any]:
    """The memory of a live env, and the second edition's processor time over the first's, by speed.py's measures."""
    ratios = {}
    for work, env_id in ((speed.reset, _TEXT), (speed.numeric, "PastBench-Numeric-v0"), (speed.session, _TEXT)):
        envs = [gym.make(env_id, edition=edition) for edition in EDITIONS]
        timings = [[work(env) for env in envs] for _ in range(_WARM_UP + rounds)][_WARM_UP:]
        ratios[work.__name__] = round(median(second / first for first, second in timings), 2)
    return {"env_kib": [round(speed.held(partial(gym.make, _TEXT, edition=edition))) for edition in EDITIONS], **ratios}


def main(
    seeds: Annotated[int, typer.Option(help="How many seeds of each family to count words in.")] = 200,
    played_seeds: Annotated[int, typer.Option(help="How many seeds of each family `reference` plays.")] = 4,
    checkpoint: Path = ROOT / "tests/rl/policy-format-1.pt",
    checkpoint_seeds: int = 15,
    rounds: Annotated[int, typer.Option(help="How many times to time each kind of work.")] = 7,
    sample_to: Annotated[Path | None, typer.Option(help="Write a sample of the default edition, and stop.")] = None,
    sample_seed: int = 0,
) -> None:
    if sample_to:
        sample_to.write_text(sample(DEFAULT_EDITION, sample_seed), "utf-8")
        return
    cost = costs(rounds)
    with TemporaryDirectory() as folder:
        mailbox = imported_mailbox(Path(folder))
        rows = [
            measure(edition, seeds)
            | background_met(edition, mailbox, played_seeds)
            | {"checkpoint_passes": transfer(edition, checkpoint, checkpoint_seeds)}
            for edition in EDITIONS
        ]
    print(json.dumps({"editions": rows, "cost": cost}, indent=1))


if __name__ == "__main__":
    typer.run(main)
