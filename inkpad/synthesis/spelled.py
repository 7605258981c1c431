"""Words as the letters that are to be written."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkpad import seeding
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text import alphabet, spelling

# What no reader can guess: the I that begins a name, and all of a code of capitals and digits.
AMBIGUOUS = re.compile(r"\bI(?![tnfs]\b)(?=[a-z])|\b(?=[A-Z]{0,9}[0-9])(?=[0-9]{0,9}[A-Z])[A-Z0-9]+")


class Spelled(NamedTuple):
    """Each array has a row for each letter of each word in turn."""

    bases: str
    parts: dict[int, spelling.Part]  # Of the letters that are not plain.
    tokens: Array  # (letters, 3): before, this, after
    word: Array
    first: Array  # It starts its word.
    printed: Array  # It must be a block capital, even if the writer's own is looped.
    block: Array  # It is a capital among capitals or digits, in a hand that also has small letters.
    ambiguous: Array  # It must stand clear, and be more than a bare stroke.
    initial: Array  # It was typed as a capital among small letters, in a hand that has only capitals.
    keys: Array


def spell(words: Sequence[str], keys: Array, taught: str, in_capitals: bool = False) -> Spelled:
    spelled, parts = [spelling.bases(word, taught) for word in words], spelling.changed_parts("".join(words), taught)
    lengths, bases = np.array([len(word) for word in spelled]), "".join(spelled)
    place, word = geometry.positions_within(lengths), np.repeat(np.arange(len(words)), lengths)
    typed, bases = alphabet.tokens(bases), bases.translate(alphabet.AS_CAPITALS) if in_capitals else bases
    token, ambiguous = alphabet.tokens(bases), np.zeros(len(bases), bool)
    for found in AMBIGUOUS.finditer(spaced := " ".join(spelled)):
        start = found.start() - spaced.count(" ", 0, found.start())
        ambiguous[start : start + len(found[0])] = True
    before, after = alphabet.neighbours(token, place == 0)
    tokens, printed = np.column_stack([before, token, after]), np.zeros(len(token), bool)
    for index, part in parts.items():
        printed[index] = part.printed and alphabet.CAPITALS[token[index]]
        if part.moved:
            tokens[index, ::2] = tokens[index - 1, 2] = tokens[(index + 1) % len(token), 0] = alphabet.EDGE
    among_capitals = (alphabet.CAPITALS | alphabet.DIGITS)[tokens[:, ::2]].any(1)
    block = alphabet.CAPITALS[token] & among_capitals & (not in_capitals)
    initial = alphabet.CAPITALS[typed] & (np.bincount(word, typed != token) > 0)[word]
    letter_keys = seeding.derive(keys[word], place + 1)
    return Spelled(bases, parts, tokens, word, place == 0, printed, block, ambiguous, initial, letter_keys)
