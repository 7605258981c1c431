"""Words as the letters that are to be written."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkpad import seeding
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text import alphabet, spelling


class Spelled(NamedTuple):
    """Each array has a row for each letter of each word in turn."""

    bases: str
    parts: dict[int, spelling.Part]  # Of the letters that are not plain.
    tokens: Array  # (letters, 3): before, this, after
    word: Array
    first: Array  # It starts its word.
    printed: Array  # It must be a block capital, even if the writer's own is looped.
    keys: Array


def spell(words: Sequence[str], keys: Array, taught: str) -> Spelled:
    spelled, parts = [spelling.bases(word, taught) for word in words], spelling.changed_parts("".join(words), taught)
    lengths, bases = np.array([len(word) for word in spelled]), "".join(spelled)
    place, word = geometry.positions_within(lengths), np.repeat(np.arange(len(words)), lengths)
    token = alphabet.tokens(bases)
    before, after = alphabet.neighbours(token, place == 0)
    tokens, printed = np.column_stack([before, token, after]), np.zeros(len(token), bool)
    for index, part in parts.items():
        printed[index] = part.printed and alphabet.CAPITALS[token[index]]
        if part.moved:
            tokens[index, ::2] = tokens[index - 1, 2] = tokens[(index + 1) % len(token), 0] = alphabet.EDGE
    return Spelled(bases, parts, tokens, word, place == 0, printed, seeding.derive(keys[word], place + 1))
