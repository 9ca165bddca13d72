"""Named procedures that outlast the session."""

from past_env.apps.listing import Page, clip, paged
from past_env.core.errors import ToolError, quoted
from past_env.core.state import Turn
from past_env.core.tool import tool

LONGEST_NAME = 80


@tool("store")
def skill_list(turn: Turn, page: Page = 1) -> str:
    """List the skills, or procedures, that you wrote in this and earlier sessions."""
    skills = turn.state.store.skills
    return paged("Skills", list(skills), lambda name: f"{name} | {clip(skills[name], 60)}", page, size=50)


@tool("store")
def skill_read(turn: Turn, name: str) -> str:
    """Read a skill."""
    name = _existing(turn, name)
    return f"Skill {name}:\n{turn.state.store.skills[name]}"


@tool("store")
def skill_write(turn: Turn, name: str, content: str) -> str:
    """Create or replace a skill, a procedure for later sessions to follow.

    content: at most 1500 characters, by default
    """
    skills, limits, name = turn.state.store.skills, turn.state.limits, _spelled(turn, name)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise ToolError("invalid_arguments", f"'name' should be one line of 1 to {LONGEST_NAME} characters.")
    if len(content) > limits.skill_chars:
        raise ToolError("limit", f"A skill holds {limits.skill_chars} characters, not {len(content)}. Shorten it.")
    if name not in skills and len(skills) >= limits.skills:
        raise ToolError("limit", f"There is room for {limits.skills} skills. Replace one or use skill_delete.")
    turn.set(store=turn.state.store._replace(skills=dict(sorted({**skills, name: content}.items()))))
    return f"{'Replaced' if name in skills else 'Saved'} skill {name}."


@tool("store")
def skill_delete(turn: Turn, name: str) -> str:
    """Delete a skill."""
    name, store = _existing(turn, name), turn.state.store
    turn.set(store=store._replace(skills={other: text for other, text in store.skills.items() if other != name}))
    return f"Deleted skill {name}."


def _spelled(turn: Turn, name: str) -> str:
    name = name.strip()
    return next((known for known in turn.state.store.skills if known.casefold() == name.casefold()), name)


def _existing(turn: Turn, name: str) -> str:
    if (found := _spelled(turn, name)) not in turn.state.store.skills:
        raise ToolError("not_found", f"There is no skill {quoted(name)}. skill_list shows their names.")
    return found
