"""Picks the view that the keywords `observation`, `tokenizer` and `row_tokens` ask for."""

from typing import Any

from past_env.core.errors import UsageError, require_known
from past_env.envs.numeric.tokens import TokenView
from past_env.envs.numeric.view import BoxView, View


def make_view(observation: str = "features", tokenizer: Any = None, row_tokens: int | None = None) -> View:
    require_known("observation", observation, ("features", "box", "tokens"))
    if observation == "tokens":
        return TokenView(tokenizer, row_tokens)
    if tokenizer is not None or row_tokens is not None:
        raise UsageError("tokenizer and row_tokens are for observation='tokens'.")
    return BoxView() if observation == "box" else View()
