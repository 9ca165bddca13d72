"""The old place of `read_address`."""

from past_env.tasks.entries.values import read_address

__all__ = ["read_address"]
