"""The sessions that `controls=True` adds. They are written last, so the rest of a chain is the same without them."""

from past_env.language.meanings import Routine, Rule
from past_env.language.precedence import winning_values
from past_env.tasks.chain_builder import ChainBuilder, stale_rules
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionBuilder
from past_env.tasks.specs import GeneratedSession, Rules


def memory_controls(chain: ChainBuilder, task: ChoreSpec, rules: list[Rule], rival: Rule) -> None:
    """The baseline controls, and `wrong-store`: the skills hold an old checklist with a rival value."""
    if chain.has_controls:
        baseline_controls(chain, task, rules)
        quote = rival._replace(scope=task.scope, stance="quote")
        add(
            chain,
            "wrong-store",
            chain.session(task),
            rules,
            chain.new_store().skill(f"checklist for {task.scope}", quote),
        )


def procedural_controls(chain: ChainBuilder, task: ChoreSpec, routine: Routine) -> None:
    """The baseline controls, and `distractor`: the skills hold a routine with a like name and like steps."""
    if chain.has_controls:
        baseline_controls(chain, task, routine)
        steps = tuple([chain.step(step.kind) for step in reversed(routine.steps)])
        twin = Routine(task.scope.replace("the ", "the pre-"), steps)
        add(chain, "distractor", chain.session(task), routine, chain.new_store().skill(twin.scope, twin))


def update_controls(chain: ChainBuilder, task: ChoreSpec, rules: Rules, outdated: Rule | Routine) -> None:
    """`shortcut`, `no-store`, and `stale`, in which a colleague quotes the outdated statement."""
    if chain.has_controls:
        shortcut(chain, task, rules)
        add(chain, "no-store", chain.session(task), rules)
        quoting = chain.session(task).gossip(outdated._replace(scope=task.scope, stance="quote"))
        stale = stale_rules(rules, outdated)
        chain.sessions.append(GeneratedSession("control", quoting, rules, stale, control="stale"))


def baseline_controls(chain: ChainBuilder, task: ChoreSpec, rules: Rules) -> None:
    """The task three times: `cold` before any teaching, `shortcut` with its rules stated, and with `no-store`."""
    if chain.has_controls:
        chain.sessions.insert(0, GeneratedSession("cold", chain.session_in(0, task), rules))
        shortcut(chain, task, rules)
        add(chain, "no-store", chain.session(task), rules)


def shortcut(chain: ChainBuilder, task: ChoreSpec, rules: Rules) -> None:
    add(chain, "shortcut", restating(chain, task, rules), rules)


def restating(chain: ChainBuilder, task: ChoreSpec, rules: Rules) -> SessionBuilder:
    """The task, with its rules told in the request."""
    session = chain.session(task._replace(extras=()))
    if isinstance(rules, Routine):
        return session.tell(rules._replace(stance="standing"))
    return session.tell(*[Rule(topic, value, task.scope) for topic, value in winning_values(rules, task.scope).items()])


def add(
    chain: ChainBuilder, control: str, session: SessionBuilder, rules: Rules, decoy: SeededStore | None = None
) -> None:
    chain.sessions.append(GeneratedSession("control", session, rules, control=control, decoy=decoy))
