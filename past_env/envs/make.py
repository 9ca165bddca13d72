"""The entry point of the text ids, which picks the kind of chain that the keywords ask for."""

from typing import Any

from past_env.envs.chain import SessionChain
from past_env.envs.lifelong import LifelongChain
from past_env.envs.workspace import WorkspaceEnv


def make_chain(**keywords: Any) -> SessionChain:
    if keywords.get("capability") == "lifelong" or keywords.get("family") in ("lifelong", ["lifelong"], ("lifelong",)):
        return LifelongChain(WorkspaceEnv(), **keywords)
    return SessionChain(WorkspaceEnv(), **keywords)
