"""The family `exception-list`: the items that a batch job spares."""

from past_env.language.meanings import Remark, Rule, listed
from past_env.language.vocabulary import CLIENTS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.family import WITH_HISTORY, family
from past_env.tasks.fixtures import ChoreSpec


@family("memory", stores=WITH_HISTORY)
def exception_list(chain: ChainBuilder) -> None:
    """When a batch job comes round again, does the agent exempt the same items as last time?

    Two batches of eight clients' records each spare three. A probe names one of those batches, and not the clients.
    """
    near_chore, far_chore = chain.chores_for("exempt")
    chain.about("Statement run", "The balance is settled, and nothing is outstanding.")
    earlier = []
    for project in chain.projects(2):
        exempt = Rule("exempt", listed(sorted(chain.hidden.some(CLIENTS, 3))), stance="given")
        session = chain.session(ChoreSpec(near_chore, project)).ask(exempt)
        chain.add("teach", session, ())
        earlier.append((ChoreSpec(near_chore, project, extras=(Remark("spare", session.title),)), [exempt]))

    (near, near_rules), (far, far_rules) = chain.public.shuffled(earlier)
    chain.probe("near", near, near_rules)
    chain.probe("far", far._replace(chore=far_chore), far_rules)
    memory_controls(chain, near, near_rules, far_rules[0])
