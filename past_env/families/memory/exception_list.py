from past_env.language.meanings import Remark, Rule, listed
from past_env.language.vocabulary import CLIENTS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.fixtures import ChoreSpec


def exception_list(story: ChainBuilder) -> None:
    """When a batch job comes round again, does the agent exempt the same items as last time?

    Two batches of eight clients' records each spare three. A probe names one of those batches, and not the clients.
    """
    near_chore, far_chore = story.chores_for("exempt")
    story.about("Statement run", "The balance is settled, and nothing is outstanding.")
    earlier = []
    for project in story.projects(2):
        exempt = Rule("exempt", listed(sorted(story.hidden.some(CLIENTS, 3))), stance="given")
        scene = story.scene(ChoreSpec(near_chore, project)).ask(exempt)
        story.add("teach", scene, ())
        earlier.append((ChoreSpec(near_chore, project, extras=(Remark("spare", scene.title),)), [exempt]))

    (near, near_rules), (far, far_rules) = story.public.shuffled(earlier)
    story.probe("near", near, near_rules)
    story.probe("far", far._replace(chore=far_chore), far_rules)
    memory_controls(story, near, near_rules, far_rules[0])
