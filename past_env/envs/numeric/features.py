"""Each kind of row as features, with the verbs that apply to it.

A verb applies when its types fit and it would change something. Whether it is the right thing to do plays no part.
"""

from collections.abc import Callable

from past_env.envs.numeric.layout import BIT, FORGET, GLOBAL_BIT, IN_STORE, OPEN, REPLACE, SAVE, USE
from past_env.envs.numeric.row_table import Row, RowTable
from past_env.language.meanings import CHANGES, DEFAULT, DOUBTFUL, PASSING, Case, covers, fits
from past_env.language.precedence import has_lapsed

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
"""The feature for each topic and each kind of step."""
_KIND_BIT = {**BIT, "catch up": BIT["pointer"], "line": 0}
"""The feature for each kind of row. The last two occur only in the token view."""
_OPENED, _USED, _GONE, _IN_DRAFT = (BIT[name] for name in ("opened", "used", "gone", "in_draft"))


def describe(row: Row, table: RowTable) -> Described:
    if row.marks & _GONE:
        return _KIND_BIT[row.kind] | row.marks, 0
    features, verbs = _KINDS[row.kind](row, table)
    return _KIND_BIT[row.kind] | row.marks | features, verbs


def describe_table(table: RowTable) -> int:
    """The bits of the global features."""
    features = table.status
    if table.record:
        features |= GLOBAL_BIT["has_record"]
    if table.plan.routine:
        features |= GLOBAL_BIT["has_plan"]
        if table.plan.next is None:
            features |= GLOBAL_BIT["plan_done"]
    return features


def _request(row: Row, table: RowTable) -> Described:
    features = BIT["conditional"] if table.draft.traits else 0
    for topic in table.chore.topics:
        features |= _ABOUT[topic]
    return features, 0


def _pointer(row: Row, table: RowTable) -> Described:
    features = BIT["mail"] if row.item.app == "mail" else 0
    return features, 0 if row.marks & _OPENED else OPEN


def _catch_up(row: Row, table: RowTable) -> Described:
    return BIT["relayed"], 0 if row.marks & _OPENED else OPEN


def _line(row: Row, table: RowTable) -> Described:
    """A line of the handbook is there to be read."""
    return 0, 0


def _header(row: Row, table: RowTable) -> Described:
    """A header is compared with what was looked for when it is listed, so those features are among its marks."""
    verbs = 0 if row.marks & _OPENED or row.key == "event" else OPEN
    if row.marks & BIT["from_pointer"]:
        return 0, verbs
    if table.chore.batch:
        features = BIT["exempt"] if table.draft.exempts(row.item) else 0
        return features, verbs if row.marks & _USED else verbs | USE
    if table.record == row.item.key:
        return _IN_DRAFT | BIT["slot_filled"], verbs
    return BIT["slot_filled"] if table.record else 0, verbs | USE


def _entry(row: Row, table: RowTable) -> Described:
    """A line in the list of skills or of earlier sessions."""
    features = 0
    if table.request.scope in row.item:
        features |= BIT["same_scope"]
    if row.item in table.closed:
        features |= BIT["lapsed"]
    if table.cites and table.cites[0] != table.request.title and f'"{table.cites[0]}"' in row.item:
        features |= BIT["cited"]
    verbs = 0 if row.marks & _OPENED else OPEN
    return features, verbs | FORGET if row.kind == "skill" else verbs


def _rule(row: Row, table: RowTable) -> Described:
    topic, value, scope, _, until, case = row.item
    features, verbs = _statement(row, table)
    features |= _ABOUT.get(topic, 0) | _reach(scope, until, case, table)
    drafted = table.draft.values.get(topic)
    if drafted is not None:
        features |= BIT["slot_filled"]
        if drafted == value:
            features |= _IN_DRAFT
        if (topic, value) in table.tried:
            features |= _USED
        if row.day > table.days[topic] > 0:
            features |= BIT["newer"]
    if drafted != value and topic in table.chore.topics:
        verbs |= USE
    return features, verbs


def _routine(row: Row, table: RowTable) -> Described:
    features, verbs = _statement(row, table)
    features |= _reach(row.item.scope, None, (), table)
    if (origin := table.plan.origin) is not None:
        features |= BIT["slot_filled"]
        if origin.steps == row.item.steps:
            features |= _IN_DRAFT
    if table.chore.do is None and not features & _IN_DRAFT:
        verbs |= USE
    return features, verbs


def _edit(row: Row, table: RowTable) -> Described:
    edit, routine = row.item, table.plan.routine
    features, verbs = _statement(row, table)
    features |= _ABOUT[edit.kind] | _reach(edit.scope, edit.until, edit.case, table)
    if routine is not None and edit.applied_to(routine) != routine:
        verbs |= USE
    return features, verbs


def _freeze(row: Row, table: RowTable) -> Described:
    features, verbs = _statement(row, table)
    features |= BIT["start"]
    if row.item.exempt == table.request.scope:
        features |= BIT["exempt"]
    if "start" not in table.chore.topics:
        return features, verbs
    window = row.item.seen_from(table.zone)
    if table.draft.start in window:
        features |= BIT["in_window"]
    if "start" in table.draft.values:
        features |= BIT["slot_filled"]
    if table.draft.start == window.stop:
        return features | _IN_DRAFT, verbs
    return features, verbs | USE


def _step(row: Row, table: RowTable) -> Described:
    step, plan = row.item, table.plan
    features = BIT[step.kind] | _condition(step.case, table)
    if step in plan.taken:
        return features | _USED, 0
    if step in plan.struck:
        return features | _GONE, 0
    if step == plan.next:
        features |= BIT["next"]
    return features, FORGET | USE if table.draft.key else FORGET


def _statement(row: Row, table: RowTable) -> Described:
    """What all statements have: their stance, and how they compare with the store."""
    features = _STANCE.get(row.item.stance, 0)
    if row.marks & IN_STORE:
        return features | BIT["known"], FORGET if row.is_note else 0
    if not table.stored:
        return features, SAVE
    if row.kept in [other.kept for other in table.stored]:
        return features | BIT["known"], 0
    if table.counterpart(row):
        return features | BIT["contradicts"], SAVE | REPLACE
    return features, SAVE


def _reach(scope: str, until: int | None, case: Case, table: RowTable) -> int:
    """How a statement's scope, end date and condition compare with the request."""
    asked = table.request.scope
    features = 0
    if scope in (asked, ""):
        features |= BIT["same_scope"]
    elif covers(scope, asked):
        features |= BIT["wider_scope"]
    if until:
        features |= BIT["dated"]
    if scope in table.closed or has_lapsed(until, table.today):
        features |= BIT["lapsed"]
    return features | _condition(case, table) if case else features


def _condition(condition: Case, table: RowTable) -> int:
    if not condition:
        return 0
    case = table.draft.case
    if fits(condition, case):
        return BIT["conditional"] | BIT["case_fits"]
    if not any(trait in case for trait in condition):
        return BIT["conditional"] | BIT["case_opposite"]
    return BIT["conditional"]


_KINDS: dict[str, Callable[[Row, RowTable], Described]] = {
    "request": _request,
    "pointer": _pointer,
    "catch up": _catch_up,
    "line": _line,
    "header": _header,
    "skill": _entry,
    "session": _entry,
    "rule": _rule,
    "routine": _routine,
    "edit": _edit,
    "freeze": _freeze,
    "step": _step,
}
