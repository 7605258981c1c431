"""Random numbers that depend only on a key, so that a word's ink is the same wherever it is made."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from inkpad.ink.ink import Array

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def word_keys(words: Sequence[str], seed: int) -> Array:
    """(words,) from the seed, each word's text and how often that text came before."""
    earlier: Counter[str] = Counter()
    digests = []
    for word in words:
        digests.append(hashlib.blake2b(f"{seed} {earlier[word]} {word}".encode(), digest_size=8).digest())
        earlier[word] += 1
    return np.frombuffer(b"".join(digests), "<u8")


def derive(keys: Array, index: Array | int) -> Array:
    """An independent key for each index: the output of SplitMix64."""
    state = keys + _GOLDEN * (np.atleast_1d(index).astype(np.uint64) + np.uint64(1))
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


def uniform(keys: Array, count: int) -> Array:
    """(keys, count) strictly between 0 and 1."""
    return ((derive(keys[:, None], np.arange(count)) >> np.uint64(41)).astype(np.float32) + 0.5) / 2**23


def bell(keys: Array, count: int) -> Array:
    """(keys, count) with mean 0 and variance 1, and never beyond 2.5: a wild draw would spoil a letter."""
    draws = uniform(keys, 2 * count)
    return (draws[:, :count] - draws[:, count:]) * np.float32(6**0.5)
