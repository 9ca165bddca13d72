"""The apps of the workspace and the store, as tools.

To add a tool, write a function under `@tool` in a new module of this folder, and name that module last in `_APPS`.
"""

from importlib import import_module

from past_env.core.tool import Tool

_APPS = ("mail", "calendar", "files", "chat", "contacts", "memory", "skills", "history", "session")

TOOLS: dict[str, Tool] = {
    found.name: found
    for app in _APPS
    for found in vars(import_module(f"{__name__}.{app}")).values()
    if isinstance(found, Tool)
}
"""Every tool, in the order of the mask. Checkpoints depend on that order."""

STORES = {"memory": "memory_", "skills": "skill_", "history": "history_"}
"""Each store, and how the names of its tools begin."""
STORE_READS = ("memory_search", "skill_list", "skill_read", "history_search", "history_read")
