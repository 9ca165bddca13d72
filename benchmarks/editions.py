"""How varied an edition's text is: its distinct words, and how much of the `test` split stands verbatim in `train`.

    python benchmarks/editions.py --edition 2 --seeds 200
    python benchmarks/editions.py --edition 2 --sample-to sample.txt
    python benchmarks/editions.py --checkpoint tests/rl/policy-format-1.pt --seeds 20

A word is a run of letters, in lower case, that is not part of an address, nor the name of a person, firm, project,
client, room or town. Words are counted in all that the `test` split's sessions say and plant, and in the workspace of
each chain's first session. A sentence ends in a full stop, a question mark or an exclamation mark, and counts each time
that it occurs. Sentences are taken from requests, from the user's answers, and from the mails, memos and chat messages
that a request points to.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

import typer

import past_env
from past_env.core.clock import MINUTE
from past_env.core.folding import folded
from past_env.core.records import Message
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain
from past_env.families import FAMILIES, build_chain
from past_env.language import vocabulary
from past_env.language.editions import EDITIONS
from past_env.language.meanings import Pointer
from past_env.language.phrasebook import read, sentences
from past_env.language.tool_output import opening
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.specs import ChainSpec, SessionSpec

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_SAMPLED = 100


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


def transfer(checkpoint: Path, capability: str, seeds: int) -> dict[str, float]:
    """The share of `test` probes that a checkpoint of agents/ppo.py passes in each edition."""
    script = Path(__file__).parent.parent / "agents/ppo.py"
    make = partial(past_env.load_agent(f"{script}:make"), checkpoint=str(checkpoint))
    rates = {}
    for edition in EDITIONS:
        env = make_chain(split="test", edition=edition)
        played = [
            run_chain(env, make, seed, family=family)
            for family in past_env.list_families(capability)
            for seed in range(seeds)
        ]
        rate = fmean(fmean(one.verdict.passed for one in chain if one.is_probe) for chain in played)
        rates[f"edition {edition}"] = round(rate, 3)
    return rates


def main(
    edition: int = 2,
    seeds: int = 200,
    sample_to: Path | None = None,
    sample_seed: int = 0,
    checkpoint: Path | None = None,
    capability: str = "update",
) -> None:
    if checkpoint:
        print(json.dumps(transfer(checkpoint, capability, seeds)))
    elif sample_to:
        sample_to.write_text(sample(edition, sample_seed), "utf-8")
    else:
        print(json.dumps(measure(edition, seeds)))


if __name__ == "__main__":
    typer.run(main)
