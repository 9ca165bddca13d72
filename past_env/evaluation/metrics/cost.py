"""What tokens cost in money, at the prices that a user gives."""

from collections.abc import Mapping
from typing import Any

from past_env.core.errors import UsageError, quoted, require_known
from past_env.storage.folders import validated
from past_env.storage.run_records import Prices, TokenCounts

_TOKENS_A_PRICE = 1_000_000


def read_prices(given: Mapping[str, Any] | None) -> Prices | None:
    if given is not None and not isinstance(given, Mapping):
        raise UsageError(f"The prices should be a dict such as {{'input': 2, 'output': 8}}, not {quoted(given)}.")
    if not given:
        return None
    for name in given:
        require_known("price", name, Prices.model_fields)
    return validated(Prices, dict(given), "The prices are wrong")


def cost_of(tokens: TokenCounts, prices: Prices) -> float | None:
    """The cost of these tokens, or None if the agent did not say how many were input and output."""
    if tokens.input_tokens is None and tokens.output_tokens is None:
        return None
    all_input = tokens.input_tokens or 0
    cached = min(tokens.cached_input_tokens or 0, all_input)
    cached_price = prices.input if prices.cached_input is None else prices.cached_input
    cost = (all_input - cached) * prices.input + cached * cached_price + (tokens.output_tokens or 0) * prices.output
    return cost / _TOKENS_A_PRICE


def unpriced_warning(total: int | None, tokens: TokenCounts) -> str:
    """A warning if the cost leaves out some of the `total` tokens, and otherwise nothing."""
    advice = "Give input_tokens and output_tokens in agent.usage."
    if not total:
        return f"Prices were given, but the agent reported no tokens. {advice}"
    unpriced = total - (tokens.input_tokens or 0) - (tokens.output_tokens or 0)
    if unpriced > 0:
        return f"The cost leaves out {unpriced:,} tokens that were reported as neither input nor output. {advice}"
    return ""


def money(amount: float | None) -> str:
    """An amount as text. One probe often costs less than a cent, so a small amount has more decimal places."""
    if amount is None:
        return "n/a"
    return f"{amount:,.2f}" if amount >= 1 or amount == 0 else f"{amount:.4f}"
