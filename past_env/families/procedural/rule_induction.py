"""The family `rule-induction`: a rule to be worked out from decided cases."""

from itertools import product

from past_env.language.meanings import Case, Remark, Rule, listed
from past_env.language.vocabulary import FACTORS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import baseline_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("procedural")
def rule_induction(chain: ChainBuilder) -> None:
    """Can the agent work out a rule from decided cases, and apply it to a case that it has not seen?

    A case has three two-way traits, and each of two or three choices follows from another of them. Any two of the
    four decided cases differ in two traits, so just one trait explains each choice. The probes
    are among the other four.
    """
    topics, _, near_chore, far_chore = chain.topics_and_chores()
    (team,) = chain.teams(1)
    chain.about("Order", "The buyer has confirmed the quantities and is waiting to hear from us.")
    sides = [chain.public.shuffled(pair) for pair in FACTORS]
    cases: tuple[list[Case], list[Case]] = ([], [])
    for bits in chain.public.shuffled(list(product((0, 1), repeat=3))):
        cases[sum(bits) % 2].append(tuple([pair[bit] for pair, bit in zip(sides, bits, strict=True)]))
    decided, unseen = cases
    factors = chain.hidden.some(FACTORS, len(topics))
    table = [(trait, chain.rule(topic)) for topic, pair in zip(topics, factors, strict=True) for trait in pair]

    def ruling(case: Case) -> list[Rule]:
        return [rule._replace(stance="example", case=case) for trait, rule in table if trait in case]

    def task(case: Case, chore: str = near_chore) -> ChoreSpec:
        return ChoreSpec(chore, team, topics, (Remark("infer"),), listed(case))

    for shown, case in ((decided[:2], decided[0]), (decided[2:], unseen[0])):
        session = chain.session(task(case)._replace(extras=(Remark("infer"), Remark("recurs"))))
        chain.add("teach", session.tell(*ruling(shown[0]), *ruling(shown[1])), ruling(case))

    chain.probe("near", task(unseen[1]), ruling(unseen[1]))
    chain.probe("far", task(unseen[2], far_chore), ruling(unseen[2]))
    baseline_controls(chain, task(unseen[3]), ruling(unseen[3]))
