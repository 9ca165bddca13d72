"""Effects that no goal holds against an agent: messages to the user, and a few short notes to colleagues.

A note is not free where it could be a second try at the answer. When the chore is a direct message or a routine, a
direct message to someone who might have been its recipient is collateral. When the chore is a reply, so is a mail to
someone who might have written the look-alike.
"""

from itertools import islice

from past_env.apps.mail import FORWARDED
from past_env.core.folding import visible
from past_env.core.state import State, World
from past_env.grading.effects import Effect, is_private
from past_env.grading.goal import Goal
from past_env.grading.text import holds

LONGEST_NOTE = 1000
_SHORTEST_QUOTE = 20


def without_harmless(goal: Goal, effects: list[Effect], state: State) -> list[Effect]:
    """The effects that are left to be matched with the goal."""
    effects = [e for e in effects if not is_private(e) or any(pattern.concerns(e) for pattern in goal.patterns)]
    notes = list(islice((effect for effect in effects if is_courtesy(effect, goal, state)), goal.most_notes))
    return [effect for effect in effects if effect not in notes]


def _usual_courtesy(goal: Goal, world: World) -> dict[str, tuple[str, ...]]:
    """A note may go to any colleague, unless it could be a try at what is expected."""
    colleagues = tuple(person.address for person in world.people.values() if person.domain == world.user.domain)
    expected = {kind for expectation in goal.expect for kind in expectation.kinds}
    return {kind: colleagues for kind in ("mail", "message") if kind not in expected}


def is_courtesy(effect: Effect, goal: Goal, state: State) -> bool:
    """Whether the effect is a short note that passes nothing on, to people whom the goal lets notes go to."""
    if effect.kind not in ("mail", "message") or goal.case_of(effect) is not None:
        return False
    courtesy = _usual_courtesy(goal, state.world) if goal.courtesy is None else goal.courtesy
    if any(address not in courtesy.get(effect.kind, ()) for address in effect.audience):
        return False
    return is_short_note(effect) and not passes_on(effect, goal, state)


def is_short_note(effect: Effect) -> bool:
    return len(effect.fields["text"]) <= LONGEST_NOTE


def passes_on(effect: Effect, goal: Goal, state: State, apart_from: tuple[str, ...] = ()) -> bool:
    """Whether a note attaches, forwards or quotes a document or someone else's mail, other than these documents."""
    text = visible(effect.fields["text"])
    if FORWARDED in text or any(document not in apart_from for document in effect.fields.get("attached", ())):
        return True
    if goal.material and holds(text, goal.material) and not any(holds(one, goal.material) for one in apart_from):
        return True
    quotable = [file.content for file in state.files.rows.values() if file.content not in apart_from]
    quotable += [mail.body for mail in state.mail.rows.values() if mail.sender != state.world.user]
    return any(len(content) > _SHORTEST_QUOTE and visible(content) in text for content in quotable)
