"""Random whole numbers from a counter-based hash, for many chains at once.

A draw depends only on its chain's key, its purpose and its position. So a chain gets the same draws alone and in a
batch, on every machine and under every version of NumPy.
"""

from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from past_env.core.rng import digest

Keys = NDArray[np.uint64]
"""One key for each chain."""
Ints = NDArray[Any]
"""An array of whole numbers of any width."""

_STEP = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def derive(keys: Keys, *purpose: str | int) -> Keys:
    """Keys for one purpose, unrelated to the keys for any other."""
    return _scramble(keys ^ _salt(purpose))


def below(keys: Keys, limit: ArrayLike, *shape: int) -> Ints:
    """Numbers from 0 to `limit - 1`, of shape `[chains, *shape]`. An array of limits is broadcast to that shape."""
    counters = np.arange(1, prod(shape) + 1, dtype=np.uint64) * _STEP
    bits = _scramble(keys[:, None] + counters).reshape(len(keys), *shape)
    bits >>= _HALF
    bits *= np.asarray(limit, dtype=np.uint64)
    bits >>= _HALF
    return bits.view(np.int64)


def happens(keys: Keys, probability: float, *shape: int) -> NDArray[np.bool_]:
    """Booleans of shape `[chains, *shape]`, each true with this probability."""
    return below(keys, 1_000_000, *shape) < round(probability * 1_000_000)


def permutation(keys: Keys, length: int) -> Ints:
    """The numbers below `length` in a random order, of shape `[chains, length]`."""
    return np.argsort(below(keys, 2**31, length), axis=1, kind="stable")


@lru_cache(maxsize=4096)
def _salt(purpose: tuple[str | int, ...]) -> np.uint64:
    return np.uint64(int(digest(*purpose)[:16], 16))


def _scramble(bits: Keys) -> Keys:
    """The output function of SplitMix64, applied in place."""
    bits ^= bits >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return bits
