"""The apps of the workspace and the store, as tools."""

from past_env.apps import calendar, chat, contacts, files, history, mail, memory, session, skills
from past_env.core.tool import Tool

TOOLS: dict[str, Tool] = {
    found.name: found
    for app in (mail, calendar, files, chat, contacts, memory, skills, history, session)
    for found in vars(app).values()
    if isinstance(found, Tool)
}
"""Every tool, in the order of the mask. Checkpoints depend on that order."""

STORES = {"memory": "memory_", "skills": "skill_", "history": "history_"}
"""Each store, and how the names of its tools begin."""
STORE_READS = ("memory_search", "skill_list", "skill_read", "history_search", "history_read")
