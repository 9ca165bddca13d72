"""`negotiation_env`. It stands apart from the env, so that the name can be imported without PettingZoo."""

from typing import TYPE_CHECKING, Any

from past_env.core.errors import UsageError

if TYPE_CHECKING:
    from past_env.integrations.pettingzoo import NegotiationEnv


def negotiation_env(**keywords: Any) -> "NegotiationEnv":
    """A PettingZoo `ParallelEnv` in which two to four assistants settle their users' meetings and rooms.

    An episode is a chain of weekly sessions with the same people. Each assistant has a workspace and a store of its
    own, and the observations and actions of the text ids. One whose `info["waiting"]` is true needs no action.
    It needs the extra `pettingzoo`. docs/negotiation.md has the rules.

    Args:
        **keywords: `level` (1 to 5), `reward` (`"cooperative"` or `"competitive"`), `assistants`, `meetings`, `rounds`
            and `sessions`; `scripted`, the number of assistants that follow a fixed rule and are not agents of the
            env; `persistence`; and those of a workspace in docs/environments.md, such as `split` or `max_steps`.

    Example:
        >>> env = past_env.negotiation_env(assistants=2, reward="competitive")
        >>> observations, infos = env.reset(seed=0)
        >>> env.agents
        ['assistant_0', 'assistant_1']
        >>> actions = {agent: {"name": "calendar_list", "arguments": {}} for agent in env.agents}
        >>> observations, rewards, terminations, truncations, infos = env.step(actions)
    """
    try:
        from past_env.integrations.pettingzoo import NegotiationEnv
    except ModuleNotFoundError as error:
        raise UsageError(f"negotiation_env needs {error.name}. Install past-env[pettingzoo].") from error
    return NegotiationEnv(**keywords)
