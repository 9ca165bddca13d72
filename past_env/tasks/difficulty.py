"""Harder teaching. The rules, the probes and their answers are the same at every difficulty."""

from past_env.core.rng import Stream
from past_env.language.meanings import Rule
from past_env.language.vocabulary import TOPICS
from past_env.tasks.filler_text import FAR_PROJECTS
from past_env.tasks.session_builder import SessionBuilder

DIFFICULTIES = (1, 2, 3)


def harden(scene: SessionBuilder, difficulty: int, stream: Stream, elsewhere: bool = True) -> None:
    """Add rules for other projects, hearsay, small talk and slips of the tongue. At the top, bury what is told."""
    extra, values = difficulty - 1, scene.cast.values
    own = [topic for topic in scene.task.topics if topic in TOPICS]

    def rule(topics: list[str], scope: str, stance: str) -> Rule:
        topic = stream.pick(topics)
        return Rule(topic, stream.pick(values(topic)), scope, stance)

    scene.tell(*[rule(own or [*TOPICS], scope, "aside") for scope in stream.some(FAR_PROJECTS, 2 * extra * elsewhere)])
    rumoured = scene.task.scope if own else stream.pick(FAR_PROJECTS)
    scene.gossip(*[rule(own or [*TOPICS], rumoured, "rumour") for _ in range(extra)])
    scene.add_noise(chatter=1 + 3 * extra, slips=extra / 2, buried=difficulty == DIFFICULTIES[-1])
