"""Each kind of row as features, with the verbs that apply to it.

A verb applies when its types fit and it would change something. Whether it is the right thing to do plays no part.
"""

from collections.abc import Callable

from past_env.envs.numeric.layout import BIT, FORGET, GLOBAL_BIT, OPEN, REPLACE, SAVE, USE
from past_env.envs.numeric.row_table import Row, RowTable
from past_env.language.meanings import CHANGES, DEFAULT, DOUBTFUL, PASSING, Case, covers, fits

Described = tuple[int, int]
"""The bits of a row's features, and of its verbs."""

_STANCE = {
    **dict.fromkeys(DOUBTFUL, BIT["doubtful"]),
    **dict.fromkeys(PASSING, BIT["passing"]),
    **dict.fromkeys(CHANGES, BIT["change"]),
    DEFAULT: BIT["default"],
    "example": BIT["example"],
}
_ABOUT = {**BIT, "exempt": BIT["exemption"], "": 0}
_OPENED, _USED, _GONE, _IN_DRAFT = (BIT[name] for name in ("opened", "used", "gone", "in_draft"))
_KEPT = BIT["stored"] | BIT["in_notes"] | BIT["in_skills"]


def describe(row: Row, desk: RowTable) -> Described:
    if row.marks & _GONE:
        return BIT[row.kind] | row.marks, 0
    features, verbs = _KINDS[row.kind](row, desk)
    return BIT[row.kind] | row.marks | features, verbs


def describe_desk(desk: RowTable) -> int:
    plan, features = desk.plan, desk.status
    if desk.record:
        features |= GLOBAL_BIT["has_record"]
    if plan.routine:
        features |= GLOBAL_BIT["has_plan"] | GLOBAL_BIT["plan_done"] * (plan.next is None)
    return features


def _request(row: Row, desk: RowTable) -> Described:
    return sum([_ABOUT[topic] for topic in desk.chore.topics]) | BIT["conditional"] * bool(desk.draft.traits), 0


def _pointer(row: Row, desk: RowTable) -> Described:
    return BIT["mail"] * (row.item.app == "mail"), 0 if row.marks & _OPENED else OPEN


def _header(row: Row, desk: RowTable) -> Described:
    """What was looked for is compared with a header when it is listed, so those features are among its marks."""
    verbs = 0 if row.marks & _OPENED or row.key == "event" else OPEN
    if row.marks & BIT["from_pointer"]:
        return 0, verbs
    if desk.chore.batch:
        return BIT["exempt"] * desk.draft.exempts(row.item), verbs if row.marks & _USED else verbs | USE
    if desk.record == row.item.key:
        return _IN_DRAFT | BIT["slot_filled"], verbs
    return BIT["slot_filled"] * bool(desk.record), verbs | USE


def _entry(row: Row, desk: RowTable) -> Described:
    """A line in the list of skills or of earlier sessions."""
    features = BIT["same_scope"] * (desk.request.scope in row.item) | BIT["lapsed"] * (row.item in desk.closed)
    features |= BIT["cited"] * any(f'"{title}"' in row.item for title in desk.cites[:1] if desk.request.title != title)
    return features, (0 if row.marks & _OPENED else OPEN) | FORGET * (row.kind == "skill")


def _rule(row: Row, desk: RowTable) -> Described:
    topic, value, scope, _, until, case = row.item
    features, verbs = _statement(row, desk)
    features |= _ABOUT.get(topic, 0) | _terms(scope, until, case, desk)
    drafted = desk.draft.values.get(topic)
    if drafted is not None:
        features |= BIT["slot_filled"] | _IN_DRAFT * (drafted == value) | _USED * ((topic, value) in desk.tried)
        features |= BIT["newer"] * (row.day > desk.days[topic] > 0)
    return features, verbs | USE * (drafted != value and topic in desk.chore.topics)


def _routine(row: Row, desk: RowTable) -> Described:
    features, verbs = _statement(row, desk)
    features |= _terms(row.item.scope, None, (), desk)
    if (origin := desk.plan.origin) is not None:
        features |= BIT["slot_filled"] | _IN_DRAFT * (origin.steps == row.item.steps)
    return features, verbs | USE * (desk.chore.do is None and not features & _IN_DRAFT)


def _edit(row: Row, desk: RowTable) -> Described:
    edit, routine = row.item, desk.plan.routine
    features, verbs = _statement(row, desk)
    features |= _ABOUT[edit.kind] | _terms(edit.scope, edit.until, edit.case, desk)
    return features, verbs | USE * (routine is not None and edit.applied_to(routine) != routine)


def _freeze(row: Row, desk: RowTable) -> Described:
    features, verbs = _statement(row, desk)
    features |= BIT["start"] | BIT["exempt"] * (row.item.exempt == desk.request.scope)
    if "start" not in desk.chore.topics:
        return features, verbs
    window, start = row.item.seen_from(desk.zone), desk.draft.start
    features |= BIT["in_window"] * (start in window) | BIT["slot_filled"] * ("start" in desk.draft.values)
    return (features | _IN_DRAFT, verbs) if start == window.stop else (features, verbs | USE)


def _step(row: Row, desk: RowTable) -> Described:
    step, plan = row.item, desk.plan
    features = BIT[step.kind] | _condition(step.case, desk)
    if step in plan.taken or step in plan.struck:
        return features | (_USED if step in plan.taken else _GONE), 0
    return features | BIT["next"] * (step == plan.next), FORGET | USE * bool(desk.draft.key)


def _statement(row: Row, desk: RowTable) -> Described:
    """Its stance, and how it stands to the store."""
    features = _STANCE.get(row.item.stance, 0)
    if row.marks & _KEPT:
        return features | BIT["known"], FORGET if row.is_note else 0
    if not desk.stored:
        return features, SAVE
    if row.kept in [other.kept for other in desk.stored]:
        return features | BIT["known"], 0
    return (features | BIT["contradicts"], SAVE | REPLACE) if desk.counterpart(row) else (features, SAVE)


def _terms(scope: str, until: int | None, case: Case, desk: RowTable) -> int:
    asked = desk.request.scope
    features = BIT["same_scope"] if scope in (asked, "") else BIT["wider_scope"] * covers(scope, asked)
    if scope in desk.closed:
        features |= BIT["lapsed"]
    if until:
        features |= BIT["dated"] | BIT["lapsed"] * (until < desk.today)
    return features | _condition(case, desk) if case else features


def _condition(condition: Case, desk: RowTable) -> int:
    if not condition:
        return 0
    case = desk.draft.case
    opposite = not any(trait in case for trait in condition)
    return BIT["conditional"] | BIT["case_fits"] * fits(condition, case) | BIT["case_opposite"] * opposite


_KINDS: dict[str, Callable[[Row, RowTable], Described]] = {
    "request": _request,
    "pointer": _pointer,
    "header": _header,
    "skill": _entry,
    "session": _entry,
    "rule": _rule,
    "routine": _routine,
    "edit": _edit,
    "freeze": _freeze,
    "step": _step,
}
