"""A family with its own phrasings for a built-in chore, which needs no solver: are clipped remarks remembered?

past-env audit --include worlds/terse.py --family terse
"""

import past_env

LENGTH = past_env.Fact("{scope} meetings: {value} min.", "{value} min each, for {scope}.", topic="length")
ROOM = past_env.Fact("{scope} room: {value}.", "Always {value} when {scope} meets.", topic="room")


@past_env.register_family("memory")
def terse(author):
    """Does the agent keep a rule that is given in a few clipped words?"""
    project = author.public.pick(author.projects)
    rules = {topic: author.hidden.pick(author.values(topic)) for topic in ("length", "room")}
    said = [author.say(fact, scope=project, value=rules[fact.topic]) for fact in (LENGTH, ROOM)]
    author.chore("teach", "book", project, saying=author.prose(*said), **rules)
    author.chore("near", "book", project, **rules)
    author.chore("far", "book-asked", project, **rules)
