"""The family `change-freeze`: freeze windows in other time zones."""

from past_env.core import clock
from past_env.core.clock import HOUR, MINUTE
from past_env.families.information.enquiries import ROLES, clutter, hinted
from past_env.language.meanings import Freeze, Rule
from past_env.language.vocabulary import ZONES
from past_env.tasks import controls
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.session_builder import SessionBuilder


@family("information")
def change_freeze(chain: ChainBuilder) -> None:
    """Does the agent find the freeze that a rollout runs into, convert its time zone, and heed the exemptions?

    The time asked for lies in two windows, each with one exempt project. The rollout goes in when the last window
    that binds it ends. Sessions are two weeks apart or more, so no window reaches another session's rollout.
    """
    near_chore, far_chore = chain.chores_for("start")
    chain.about("Rollout", "The change has passed its tests and can be undone in minutes.")
    project, *others = chain.projects(3)
    home = chain.cast.world.zone
    away = chain.public.some([zone for zone in ZONES if zone != home], 2)

    def freeze(session: SessionBuilder, quarters: int, zone: str, exempt: str) -> tuple[Freeze, list[Rule]]:
        """A window around the session's rollout, and when the rollout starts if the window binds it."""
        start, end = (
            session.details.start - chain.hidden.between(4, 20) * HOUR,
            session.details.start + quarters * 15 * MINUTE,
        )
        window = Freeze(clock.to_wall(start, zone), clock.to_wall(end, zone), zone, exempt)
        return window, [Rule("start", str(clock.to_wall(end, home)))]

    clutter(chain)
    for role in ROLES:
        task = ChoreSpec(far_chore if role == "far" else near_chore, project)
        session, spared = chain.session(hinted(task, role), 4 if role == "far" else 2), chain.hidden.random() < 0.5
        short, sooner = freeze(session, chain.hidden.between(1, 16), away[0], others[0])
        long, later = freeze(session, chain.hidden.between(17, 32), away[1], project if spared else others[1])
        chain.seeded_store.note(short, long)
        chain.add(role, session, sooner if spared else later)

    if chain.has_controls:
        session = chain.session(ChoreSpec(near_chore, project), 2)
        window, rules = freeze(session, chain.hidden.between(1, 32), away[0], others[0])
        controls.add(chain, "shortcut", session.tell(window), rules)
        session = chain.session(ChoreSpec(near_chore, project), 2)
        window, as_asked = (
            freeze(session, chain.hidden.between(1, 32), away[0], project)[0],
            freeze(session, 0, home, "")[1],
        )
        controls.add(chain, "distractor", session, as_asked, chain.new_store().note(window))
