"""One instance of a family within a stream. It is written by that family, about scopes that no other has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from past_env.core.rng import Stream
from past_env.families.lifelong.options import MEMBERS, Options
from past_env.language.chores import CHORES
from past_env.language.meanings import LASTING, Edit, Routine, Rule
from past_env.language.vocabulary import STEPS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import restating
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.specs import PROBES, GeneratedSession


def new_names(stream: Stream) -> Iterator[str]:
    """Made-up words of one length, so that none is part of another. Each ends in a, and its look-alike in o."""
    used = set()
    while True:
        name = "".join([stream.pick("aeiou" if place % 2 else "bdklmnrstv") for place in range(5)]) + "a"
        if name not in used:
            used.add(name)
            yield name


class Instance(ChainBuilder):
    """A chain within a stream. A member family writes it as usual, but gets new names for its scopes."""

    def __init__(self, whole: ChainBuilder, number: int, names: Iterator[str]) -> None:
        super().__init__((*whole.name, number), whole.variant, whole.cast, whole.background, whole.split)
        self._names = names
        self.scopes: list[str] = []
        self.family = ""
        self.notes = self.skills = 0
        """The room in the store that is kept for it."""
        self.teaching: list[GeneratedSession] = []
        self.between: list[GeneratedSession] = []
        """The sessions of noise that come between its teaching and its probes."""
        self.probes: list[GeneratedSession] = []

    def projects(self, count: int) -> list[str]:
        return self._fresh([f"Project {next(self._names).title()}" for _ in range(count)])

    def teams(self, count: int) -> list[str]:
        return self._fresh([f"the {next(self._names).title()} team" for _ in range(count)])

    def routines(self, count: int) -> list[str]:
        return self._fresh([f"the {next(self._names)} routine" for _ in range(count)])

    def _fresh(self, scopes: list[str]) -> list[str]:
        self.scopes += scopes
        return scopes

    @property
    def written(self) -> list[GeneratedSession]:
        return [session for session in self.sessions if isinstance(session, GeneratedSession)]

    def write(self, family: str, options: Options) -> None:
        """Write the family's sessions and a second near probe. The probes are shuffled, so any may come last."""
        self.family = family
        MEMBERS[family].family.write_to(self)
        near = next(session for session in self.written if session.role == "near")
        self.add("near", self.session(near.builder.task), near.rules, near.stale)
        self.teaching = [session for session in self.written if session.role not in PROBES]
        self.probes = self.public.shuffled([session for session in self.written if session.role in PROBES])
        self.notes, self.skills = cost(family, options)
        if options.scope == "same-session":
            self.teaching = []
            self.probes = [
                replace(x, builder=restating(self, x.builder.task, x.rules), stale=None) for x in self.probes
            ]
        elif options.noise == "look-alike":
            self._look_alike(near)
        elif options.noise == "superseding":
            self._supersede(near)

    def _look_alike(self, probe: GeneratedSession) -> None:
        """The same kind of rule is taught for a scope whose name differs in one letter."""
        task, rules = probe.builder.task, probe.rules
        (twin,) = self._fresh([" ".join(f"{w[:-1]}o" if n == 1 else w for n, w in enumerate(task.scope.split()))])
        session = self.session(ChoreSpec(task.chore, twin, task.topics))
        if isinstance(rules, Routine):
            routine = Routine(twin, tuple([self.step(step.kind) for step in reversed(rules.steps)]))
            self.between = [GeneratedSession("teach", session.tell(routine), routine)]
        elif rivals := [self.rival(rule, scope=twin, stance="standing") for rule in _standing(probe)]:
            self.between = [GeneratedSession("teach", session.tell(*rivals), rivals)]

    def _supersede(self, probe: GeneratedSession) -> None:
        """One value or step changes. The rest still has to come from the first teaching."""
        task, rules = probe.builder.task, probe.rules
        change: Rule | Edit
        if isinstance(rules, Routine):
            kind = self.hidden.pick([step.kind for step in rules.steps])
            how = ("add", "") if kind == "command" else ("replace", kind)
            values = [value for value in self.cast.values(_topic(kind)) if all(value != s.value for s in rules.steps)]
            change = Edit(task.scope, *how, self.step(kind)._replace(value=self.hidden.pick(values)))
        elif candidates := [rule for rule in _standing(probe) if rule.topic != "barred"]:  # Two bars could both hold.
            change = self.rival(self.public.pick(candidates), stance="change")
        else:
            return
        session = self.session(ChoreSpec(task.chore, task.scope, task.topics)).tell(change)
        self.probes = [_after(change, x) if x.builder.task.scope == task.scope else x for x in self.probes]
        now = _after(change, probe).rules
        self.between = [GeneratedSession("update", session, now if isinstance(now, Routine) else _lasting(now))]


def cost(family: str, options: Options) -> tuple[int, int]:
    """The notes and skills to keep free for an instance."""
    _, notes, skills, _ = MEMBERS[family]
    if options.scope == "same-session":
        return (0, skills) if skills else (max(notes, 3), 0)
    if options.noise == "look-alike":
        return notes + 3 if notes else 0, skills + 1 if skills else 0
    return notes, skills


def _topic(kind: str) -> str:
    return STEPS.get(kind, kind)


def _lasting(rules: Sequence[Rule]) -> list[Rule]:
    return [rule for rule in rules if rule.stance in LASTING]


def _standing(probe: GeneratedSession) -> list[Rule]:
    """The lasting rules that its chore depends on, one for each topic."""
    assert not isinstance(probe.rules, Routine)
    topics = CHORES[probe.builder.task.chore].topics
    return [*{rule.topic: rule for rule in _lasting(probe.rules) if rule.topic in topics}.values()]


def _after(change: Rule | Edit, probe: GeneratedSession) -> GeneratedSession:
    """The probe as it has to be done after the change."""
    rules = probe.rules
    if isinstance(rules, Routine):
        assert isinstance(change, Edit)
        return replace(probe, rules=change.applied_to(rules), stale=rules)
    assert isinstance(change, Rule)
    return replace(probe, rules=[*rules, change], stale=rules)
