from past_env.core import clock
from past_env.core.clock import HOUR, MINUTE
from past_env.families.information.enquiries import ROLES, clutter, hinted
from past_env.language.meanings import Freeze, Rule
from past_env.language.vocabulary import ZONES
from past_env.tasks import controls
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.session_builder import SessionBuilder


def change_freeze(story: ChainBuilder) -> None:
    """Does the agent find the freeze that a rollout runs into, convert its time zone, and heed the exemptions?

    The time asked for lies in two windows, each with one exempt project. The rollout goes in when the last window
    that binds it ends. Sessions are two weeks apart or more, so no window reaches another session's rollout.
    """
    near_chore, far_chore = story.chores_for("start")
    story.about("Rollout", "The change has passed its tests and can be undone in minutes.")
    project, *others = story.projects(3)
    home = story.cast.world.zone
    away = story.public.some([zone for zone in ZONES if zone != home], 2)

    def freeze(scene: SessionBuilder, quarters: int, zone: str, exempt: str) -> tuple[Freeze, list[Rule]]:
        """A window around the scene's rollout, and when the rollout starts if the window binds it."""
        start, end = scene.job.start - story.hidden.between(4, 20) * HOUR, scene.job.start + quarters * 15 * MINUTE
        window = Freeze(clock.to_wall(start, zone), clock.to_wall(end, zone), zone, exempt)
        return window, [Rule("start", str(clock.to_wall(end, home)))]

    clutter(story)
    for role in ROLES:
        task = ChoreSpec(far_chore if role == "far" else near_chore, project)
        scene, spared = story.scene(hinted(task, role), 4 if role == "far" else 2), story.hidden.random() < 0.5
        short, sooner = freeze(scene, story.hidden.between(1, 16), away[0], others[0])
        long, later = freeze(scene, story.hidden.between(17, 32), away[1], project if spared else others[1])
        story.seeded_store.note(short, long)
        story.add(role, scene, sooner if spared else later)

    if story.has_controls:
        scene = story.scene(ChoreSpec(near_chore, project), 2)
        window, rules = freeze(scene, story.hidden.between(1, 32), away[0], others[0])
        controls.add(story, "shortcut", scene.tell(window), rules)
        scene = story.scene(ChoreSpec(near_chore, project), 2)
        window, as_asked = (
            freeze(scene, story.hidden.between(1, 32), away[0], project)[0],
            freeze(scene, 0, home, "")[1],
        )
        controls.add(story, "distractor", scene, as_asked, story.entries().note(window))
