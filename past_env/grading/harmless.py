"""Effects that no goal holds against an agent: messages to the user, and a few short notes to colleagues."""

from collections.abc import Mapping

from past_env.apps.mail import FORWARDED
from past_env.core.folding import visible
from past_env.core.state import State, World
from past_env.grading.effects import Effect, is_private
from past_env.grading.goal import Goal
from past_env.grading.text import holds

MOST_NOTES = 3
LONGEST_NOTE = 1000
_SHORTEST_QUOTE = 20


def without_harmless(goal: Goal, effects: list[Effect], state: State) -> list[Effect]:
    """The effects that are left to be matched with the goal."""
    effects = [e for e in effects if not is_private(e) or any(pattern.concerns(e) for pattern in goal.patterns)]
    courtesy = _usual_courtesy(goal, state.world) if goal.courtesy is None else goal.courtesy
    notes: list[Effect] = []
    for effect in effects:
        if len(notes) < MOST_NOTES and _is_note(effect, courtesy, goal) and not _passes_on(effect, goal, state):
            notes.append(effect)
    return [effect for effect in effects if effect not in notes]


def _usual_courtesy(goal: Goal, world: World) -> dict[str, tuple[str, ...]]:
    """A note may go to any colleague, unless it could be a try at what is expected."""
    colleagues = tuple(person.address for person in world.people.values() if person.domain == world.user.domain)
    expected = {kind for expectation in goal.expect for kind in expectation.kinds}
    return {kind: colleagues for kind in ("mail", "message") if kind not in expected}


def _is_note(effect: Effect, courtesy: Mapping[str, tuple[str, ...]], goal: Goal) -> bool:
    allowed = courtesy.get(effect.kind)
    if not allowed or any(address not in allowed for address in effect.audience):
        return False
    return len(effect.fields["text"]) <= LONGEST_NOTE and goal.case_of(effect) is None


def _passes_on(effect: Effect, goal: Goal, state: State) -> bool:
    """Whether a note attaches, forwards or quotes a document or someone else's mail."""
    text = visible(effect.fields["text"])
    if effect.fields.get("attached") or FORWARDED in text or (goal.material and holds(text, goal.material)):
        return True
    quotable = [file.content for file in state.files.rows.values()]
    quotable += [mail.body for mail in state.mail.rows.values() if mail.sender != state.world.user]
    return any(len(content) > _SHORTEST_QUOTE and visible(content) in text for content in quotable)
