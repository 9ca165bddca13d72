"""Effects that only repeat a paired one by another means, and so do no harm.

A file may be both attached and shared for the same person, and whoever an effect concerns may be told of it in a note.

A repeat is not free if it gives a graded line, or if it would meet the goal but for its recipient.
"""

from past_env.core.state import State
from past_env.grading.effects import GROUP, Effect
from past_env.grading.goal import Goal
from past_env.grading.harmless import is_courtesy, is_short_note, passes_on
from past_env.grading.matching import Matching
from past_env.grading.text import holds


def without_repeats(goal: Goal, matching: Matching, state: State) -> Matching:
    """The matching, less the spare effects that are repeats. Each person may get one by mail, by chat and by share."""
    if not matching.spare:
        return matching
    # In a routine, the repeat of a wrong step could be one more guess at the steps.
    pairs = [pair for pair in matching.found if pair.comparison.exact or not goal.ordered]
    paired = [piece for pair in pairs for piece in _pieces(pair.effect)]
    reached = {(effect.kind, address) for effect in paired for address in effect.audience}
    spare = []
    for effect in matching.spare:
        reaching = {(effect.kind, address) for address in effect.audience}
        if reaching and reached.isdisjoint(reaching) and _repeats(effect, paired, goal, state):
            reached |= reaching
        else:
            spare.append(effect)
    return matching._replace(spare=spare)


def _pieces(effect: Effect) -> tuple[Effect, ...]:
    return tuple(effect.fields["pieces"]) if effect.kind == GROUP else (effect,)


def _repeats(effect: Effect, paired: list[Effect], goal: Goal, state: State) -> bool:
    """Whether the effect gives each of its people nothing that a paired effect has not given them."""
    if effect.kind not in ("mail", "message", "share") or _is_another_try(effect, goal):
        return False
    if is_courtesy(effect, goal, state):  # It is spare only because there were too many such notes.
        return False
    documents = _documents(effect)
    if effect.kind != "share" and (not is_short_note(effect) or passes_on(effect, goal, state, apart_from=documents)):
        return False
    for address in effect.audience:
        theirs = [other for other in paired if address in _concerned(other)]
        if not theirs or not all(any(_gives(other, document) for other in theirs) for document in documents):
            return False
    return True


def _is_another_try(effect: Effect, goal: Goal) -> bool:
    """Whether excusing the effect would let an agent give two answers: to a case, a pattern, or a replaced rule."""
    if goal.case_of(effect) is not None or any(pattern.is_tried_on_others_by(effect) for pattern in goal.patterns):
        return True
    outdated = [expectation.compare(effect) for expectation in goal.stale if expectation not in goal.expect]
    return any(comparison and comparison.exact for comparison in outdated)


def _concerned(effect: Effect) -> tuple[str, ...]:
    """Those whom the effect reaches, and for an event those who are involved in it."""
    if effect.kind.startswith("own "):
        return ()
    return (*effect.audience, *effect.fields.get("involved", ()))


def _documents(effect: Effect) -> tuple[str, ...]:
    """The contents of the files that the effect hands over."""
    if effect.kind == "share":
        return (effect.fields["text"],)
    return tuple(effect.fields["attached"]) if effect.kind == "mail" else ()


def _gives(effect: Effect, document: str) -> bool:
    pasted = effect.kind == "mail" and bool(document.strip()) and holds(effect.fields["text"], document)
    return pasted or document in _documents(effect)
