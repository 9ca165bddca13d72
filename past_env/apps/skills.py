"""Named procedures that outlast the session."""

from past_env.apps.listing import Page, clip, paged
from past_env.core.errors import ToolError, quoted
from past_env.core.state import Transaction
from past_env.core.tool import tool

LONGEST_NAME = 80


@tool("store")
def skill_list(transaction: Transaction, page: Page = 1) -> str:
    """List the skills, or procedures, that you wrote in this and earlier sessions."""
    skills = transaction.state.store.skills
    return paged("Skills", list(skills), lambda name: f"{name} | {clip(skills[name], 60)}", page, size=50)


@tool("store")
def skill_read(transaction: Transaction, name: str) -> str:
    """Read a skill."""
    name = _existing(transaction, name)
    return f"Skill {name}:\n{transaction.state.store.skills[name]}"


@tool("store")
def skill_write(transaction: Transaction, name: str, content: str) -> str:
    """Create or replace a skill, a procedure for later sessions to follow.

    content: at most 1500 characters, by default
    """
    skills, limits = transaction.state.store.skills, transaction.state.limits
    name = _as_stored(transaction, name)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise ToolError("invalid_arguments", f"'name' should be one line of 1 to {LONGEST_NAME} characters.")
    if len(content) > limits.skill_chars:
        raise ToolError("limit", f"A skill holds {limits.skill_chars} characters, not {len(content)}. Shorten it.")
    if name not in skills and len(skills) >= limits.skills:
        raise ToolError("limit", f"There is room for {limits.skills} skills. Replace one or use skill_delete.")
    transaction.set(store=transaction.state.store._replace(skills=dict(sorted({**skills, name: content}.items()))))
    return f"{'Replaced' if name in skills else 'Saved'} skill {name}."


@tool("store")
def skill_delete(transaction: Transaction, name: str) -> str:
    """Delete a skill."""
    name = _existing(transaction, name)
    store = transaction.state.store
    transaction.set(store=store._replace(skills={other: text for other, text in store.skills.items() if other != name}))
    return f"Deleted skill {name}."


def _as_stored(transaction: Transaction, name: str) -> str:
    """The name in the letter case of the skill that has it, if there is one."""
    name = name.strip()
    return next((known for known in transaction.state.store.skills if known.casefold() == name.casefold()), name)


def _existing(transaction: Transaction, name: str) -> str:
    if (found := _as_stored(transaction, name)) not in transaction.state.store.skills:
        raise ToolError("not_found", f"There is no skill {quoted(name)}. skill_list shows their names.")
    return found
