"""The characters that the models know."""

import string

import numpy as np

from inkpad.ink.ink import Array

CHARACTERS = "".join(map(chr, range(33, 127)))
OTHER = len(CHARACTERS)  # "Some other character, shaped like its template."
EDGE = OTHER + 1  # The neighbour of a word's first and last letter.
TOKENS = EDGE + 1
AS_CAPITALS = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)  # Keeps every character in its place.


def tokens(letters: str) -> Array:
    """(letters,) index of each in `CHARACTERS`, or `OTHER`."""
    codes = np.frombuffer(letters.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64) - ord(CHARACTERS[0])
    return np.where((codes >= 0) & (codes < OTHER), codes, OTHER)


def neighbours(letters: Array, starts_word: Array) -> tuple[Array, Array]:
    """The token before and after each letter, `EDGE` at the ends of a word."""
    before = np.where(starts_word, EDGE, np.roll(letters, 1))
    return before, np.where(np.roll(starts_word, -1), EDGE, np.roll(letters, -1))


def token_mask(members: str) -> Array:
    """(TOKENS,) true for these characters."""
    return np.isin(np.arange(TOKENS), tokens(members))


LOWER_CASE, CAPITALS = token_mask(string.ascii_lowercase), token_mask(string.ascii_uppercase)
LETTERS, SHORT = LOWER_CASE | CAPITALS, token_mask("acemnorsuvwxz")
DIGITS, STOPS = token_mask(string.digits), token_mask(".,;:!?")
DOTTED, BARRED = token_mask("ijé"), token_mask("t")  # "é" stands for every letter that the models do not know.

# (TOKENS, TOKENS) true for characters that only their size or their neighbours tell apart.
LOOK_ALIKES = np.eye(TOKENS, dtype=bool)
for _group in ("oO0", "lI1|", "cC", "sS", "uU", "vV", "wW", "xX", "zZ", "pP", "kK", "'`", "-_"):
    LOOK_ALIKES[np.ix_(tokens(_group), tokens(_group))] = True
