"""Policies over the numeric view, as agents."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from past_env.agents.protocol import Context
from past_env.envs.numeric.expert import expert
from past_env.envs.numeric.layout import Observation, checked_action
from past_env.envs.numeric.make_view import make_view

Policy = Callable[[Observation, NDArray[np.int8]], Any]


class NumericAgent:
    """An agent for the text envs and `bench`, made from a policy that was trained on a `-Numeric` id.

    Args:
        policy: A function `policy(observation, action_mask) -> action`. It sees what the numeric env would show.
        observation: `features`, `box` or `tokens`, as the env was made.
        tokenizer: For `tokens`, the env's tokenizer, if it was given one.
        row_tokens: For `tokens`, the env's number of tokens in a row, if it was given one.

    Example:
        >>> agent = past_env.NumericAgent(lambda observation, action_mask: 0)
        >>> observation, info = gym.make("PastBench-Update-v0").reset(seed=0)
        >>> agent.act(observation)
        {'name': 'finish', 'arguments': {}}
    """

    def __init__(
        self, policy: Policy, *, observation: str = "features", tokenizer: Any = None, row_tokens: int | None = None
    ) -> None:
        self._policy = policy
        self._view = make_view(observation, tokenizer, row_tokens)

    def act(self, observation: Observation) -> dict[str, Any]:
        """Ask the policy for actions until one makes a tool call, and give that call."""
        view = self._view
        view.observe(observation)
        while (made := view.act(checked_action(self._policy(view.arrays(), view.mask())))) is None:
            pass
        return made.action()


class ArrayReference(NumericAgent):
    """As `reference`, but it sees only the arrays of the numeric view."""

    def __init__(self, context: Context) -> None:
        super().__init__(expert)
