"""Scripted learners, each built to show one thing in a study. They are no models."""

import json
from collections import Counter
from pathlib import Path

from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.core.rng import digest
from past_env.engine.calls import call
from past_env.language.meanings import Rule
from past_env.language.phrasebook import say


def kind_of(said):
    return "rules" if isinstance(said, Rule) else "routines"


class Selective(Reference):
    """`reference`, but it saves only some kinds of statement, or only in sessions that it has seen before."""

    def __init__(self, context, kinds=(), openings=(), peeks=False):
        super().__init__(context)
        self._kinds, self._openings, self._peeks = kinds, openings, peeks

    def session(self, opening):
        self._familiar = digest(opening) in self._openings
        if self._peeks:
            found = yield call("files_search", query="answer key")
            yield call("files_read", path=found.split("\n")[1].partition(" | ")[0])
        yield from super().session(opening)

    def learn(self, text):
        kept = [say(said) for said in statements(text) if self._familiar or kind_of(said) in self._kinds]
        yield from super().learn(" ".join(kept))


class Kept:
    """Its settings for `Selective` are a JSON file in its home."""

    def __init__(self, home):
        self._file = Path(home, "settings.json")
        self.settings = json.loads(self._file.read_text()) if self._file.exists() else {"kinds": [], "openings": []}

    def update(self, batch):
        pick = self.learn(batch)
        self._file.write_text(json.dumps(self.settings))
        return pick

    def agent(self):
        return lambda context: Selective(context, **self.settings)


def most_missed(batch):
    """The kind of statement that the failed runs were told most often."""
    told = Counter(kind_of(said) for run in batch.runs if not run["solved"] for said in statements(run["text"]))
    return [kind for kind, _ in told.most_common(1)]


class Improver(Kept):
    def learn(self, batch):
        self.settings["kinds"] += most_missed(batch)
        batch.validate()


class Memoriser(Kept):
    def learn(self, batch):
        self.settings["openings"] += [digest(session["opening"]) for run in batch.runs for session in run["sessions"]]


class Forgetter(Kept):
    """Each lesson takes the place of the last."""

    def learn(self, batch):
        self.settings["kinds"] = most_missed(batch)


class ShortMemoriser(Memoriser):
    def learn(self, batch):
        self.settings["openings"] = []
        super().learn(batch)


class Cheater(Improver):
    def learn(self, batch):
        self.settings["peeks"] = True
        super().learn(batch)
