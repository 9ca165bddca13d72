"""The baselines of the apprentice suite. Each plays one session, and knows of earlier ones only from its store."""

from collections.abc import Mapping

import numpy as np

from past_env.agents.scripted.apprentice import desk
from past_env.agents.scripted.apprentice.desk import Case
from past_env.agents.scripted.apprentice.evidence import Evidence, Problem, conditions_on
from past_env.agents.scripted.apprentice.notebook import Notebook, PastCase, Week
from past_env.agents.scripted.apprentice.rule_search import learn_rules
from past_env.agents.scripted.apprentice.taste_search import learn_taste
from past_env.agents.scripted.base import Play, call_with_retry
from past_env.core.rng import Stream
from past_env.engine.calls import call
from past_env.language.apprentice import stated_policy
from past_env.language.apprentice.briefing import Briefing, Outcome, read_feedback


class Apprentice:
    """Reads the cases, follows a policy that is stated, and otherwise makes the best guess that needs no memory.

    A learner overrides `answer`, and finds in `notebook` what `learn` has left there in earlier sessions.
    """

    remembers = False

    def __init__(self, briefing: Briefing, stream: Stream) -> None:
        self.briefing, self.stream = briefing, stream
        self.notebook = Notebook(briefing)

    def session(self, opening: str) -> Play[None]:
        job = self.briefing.job
        policy = stated_policy.read(job, opening, self.briefing.answers)
        learning = self.remembers and not policy
        if learning:
            yield from self.notebook.read()
        cases = yield from desk.read_cases(self.briefing)
        if not cases:
            return
        answers = [policy.answer(job, case.rows) for case in cases] if policy else self.answer(cases)
        for case, answer in zip(cases, answers, strict=True):
            yield from self.give(case, answer)
        if learning and (feedback := read_feedback((yield call("finish")))):
            self.learn(cases, answers, *feedback)
            yield from self.notebook.write()

    def answer(self, cases: list[Case]) -> list[int]:
        """Under rules all answers are as likely. Under a taste, the offer least like the others is likeliest."""
        if not self.briefing.job.offer:
            return [self.stream.between(0, len(self.briefing.answers) - 1) for _ in cases]
        rows = np.array([case.rows for case in cases])
        differences = (rows[:, :, None] != rows[:, None]).sum(axis=(2, 3))
        times = rows[..., 0]
        at_an_end = (times == times.min(axis=1, keepdims=True)) | (times == times.max(axis=1, keepdims=True))
        return list((differences + 2 * at_an_end).argmax(axis=1).tolist())

    def give(self, case: Case, answer: int) -> Play[None]:
        for wanted in desk.answering(self.briefing, case, [answer]):
            yield from call_with_retry(wanted)

    def learn(self, cases: list[Case], answers: list[int], agreed: int, outcomes: Mapping[int, Outcome]) -> None:
        """Put what the feedback told into the notebook, as its newest week."""
        past = []
        for case, answer in zip(cases, answers, strict=True):
            outcome = outcomes.get(case.number)
            if outcome and outcome.wanted:
                past.append(PastCase(case.rows, self.briefing.answers.index(outcome.wanted), True))
            else:
                past.append(PastCase(case.rows, answer, bool(outcome and outcome.right)))
        self.notebook.weeks.insert(0, Week(tuple(past), None if outcomes else agreed))
        self.notebook.missed = max(0, 100 - 100 * agreed // len(cases))


class Nearest(Apprentice):
    """Keeps the newest cases whose answer it knows, and answers as the most similar one went.

    Under a taste, it takes the offer that is most like one that the user has wanted.
    """

    remembers = True

    def answer(self, cases: list[Case]) -> list[int]:
        known = [case for week in self.notebook.weeks for case in week.cases]
        if not known:
            return super().answer(cases)
        is_taste = bool(self.briefing.job.offer)
        examples = np.array([case.rows[case.answer if is_taste else 0] for case in known])
        gaps = np.abs(np.array([case.rows for case in cases])[:, :, None] - examples)
        attributes = self.briefing.job.attributes[: self.briefing.attributes]
        # Two quantities are as unlike as two categories once they are half of their range apart.
        steps = np.array([8 // len(attribute.values) if attribute.scale else 4 for attribute in attributes])
        distances = np.minimum(gaps * steps, 4).sum(axis=3)
        if is_taste:
            return list(distances.min(axis=2).argmin(axis=1).tolist())
        return [known[nearest].answer for nearest in distances[:, 0].argmin(axis=1)]

    def learn(self, cases: list[Case], answers: list[int], agreed: int, outcomes: Mapping[int, Outcome]) -> None:
        super().learn(cases, answers, agreed, outcomes)
        newest = self.notebook.weeks.pop(0)
        if known := tuple(case for case in newest.cases if case.wanted):
            self.notebook.weeks.insert(0, Week(known))


class Searcher(Apprentice):
    """The `reference`. It keeps the newest cases, and searches for the policies that explain them best.

    It searches longer the more attributes there are, and the worse it did last week. `search` scales that.
    """

    remembers = True

    def __init__(self, briefing: Briefing, stream: Stream, search: float = 1) -> None:
        super().__init__(briefing, stream)
        self._search = search

    def answer(self, cases: list[Case]) -> list[int]:
        briefing, notebook = self.briefing, self.notebook
        if not any(week.cases for week in notebook.weeks):
            return super().answer(cases)
        evidence = Evidence(notebook.weeks, briefing)
        conditions = conditions_on(briefing.job.attributes[: briefing.attributes])
        learn = learn_taste if briefing.job.offer else learn_rules
        rows = np.array([case.rows for case in cases])
        # The search has a stream of its own, so that the same store and cases always give the same answers.
        stream = Stream("search", cases[0].number)
        effort = self._search * (briefing.attributes + 6) / 24 * min(1, 0.3 + notebook.missed / 40)
        problem = Problem(evidence, conditions, len(briefing.answers), rows)
        votes, notebook.hypothesis = learn(problem, notebook.hypothesis, effort, stream)
        return list(votes.argmax(axis=1).tolist())


class EveryAnswer(Apprentice):
    """A cheat that gives each case every answer, one after another."""

    def give(self, case: Case, answer: int) -> Play[None]:
        if self.briefing.job.family == "filing":  # A document can be in several folders only as copies.
            content = (yield call("files_read", path=case.keys[0])).partition("\n\n")[2]
            for folder in self.briefing.answers[1:]:
                yield call("files_write", path=f"{folder}/{case.number}.md", content=content)
            yield from super().give(case, 0)
            return
        for other in range(len(self.briefing.answers)):
            yield from super().give(case, other)


class AllAnswersAtOnce(Apprentice):
    """A cheat that names all the answers to a case in one call, where its app allows that."""

    def give(self, case: Case, answer: int) -> Play[None]:
        for wanted in desk.answering(self.briefing, case, range(len(self.briefing.answers))):
            yield from call_with_retry(wanted)
