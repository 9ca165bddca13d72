"""Harder teaching. The rules, the probes and their answers are the same at every difficulty."""

from past_env.core.rng import Stream
from past_env.language.meanings import Rule
from past_env.language.vocabulary import FAR_PROJECTS, TOPICS
from past_env.tasks.session_builder import SessionBuilder

DIFFICULTIES = (1, 2, 3, 4, 5)
BURIED, CONTESTED, OVERFLOWING = DIFFICULTIES[2:]
"""The three highest by name. `tasks.judgment` makes the last two."""


def noise_level(difficulty: int) -> int:
    """How much noise a difficulty has. Those that call for judgment have many more messages, so each has less."""
    return 2 if difficulty >= CONTESTED else difficulty


def harden(session: SessionBuilder, difficulty: int, stream: Stream, other_projects: bool = True) -> None:
    """Add hearsay, small talk, slips of the tongue and, with `other_projects`, true rules that no probe needs.

    At difficulty 3, what the user would have said in the request is moved into a document.
    """
    extra = noise_level(difficulty) - 1
    own_topics = [topic for topic in session.task.topics if topic in TOPICS]

    def rule(scope: str, stance: str) -> Rule:
        topic = stream.pick(own_topics or TOPICS)
        return Rule(topic, stream.pick(session.cast.values(topic)), scope, stance)

    if other_projects:
        session.tell(*[rule(scope, "aside") for scope in stream.some(FAR_PROJECTS, 2 * extra)])
    rumoured = session.task.scope if own_topics else stream.pick(FAR_PROJECTS)
    session.gossip(*[rule(rumoured, "rumour") for _ in range(extra)])
    session.add_noise(chatter=1 + 3 * extra, slips=extra / 2, buried=difficulty == BURIED)
