"""The characters that the models know, and how other ordinary text maps onto them."""

import unicodedata

import numpy as np

from inkpad.ink.ink import Array

CHARACTERS = "".join(map(chr, range(33, 127)))
OTHER = len(CHARACTERS)  # "Some other character, shaped like its template."
EDGE = OTHER + 1  # The neighbour of a word's first and last letter.
TOKENS = EDGE + 1

# A pen makes no difference between these and their plain forms, but for the length of a dash.
PEN_FORMS = {
    **dict.fromkeys("\u2018\u2019\u201b\u2032\u02bc\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    "\u201a": ",",
    "\u201e": ",,",
    "\u2026": "...",
    "\ufb00": "ff",
    "\ufb01": "fi",
    "\ufb02": "fl",
    "\ufb03": "ffi",
    "\ufb04": "ffl",
}
# Byte-order mark, soft hyphen, zero-width space, word joiner and direction marks: they have no ink.
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u00ad\u200b\u2060\u200e\u200f"))

_TO_PEN_FORMS = str.maketrans(PEN_FORMS)


def visible(text: str) -> str:
    """`text` composed (NFC), without the characters that have no ink."""
    return unicodedata.normalize("NFC", text.translate(INVISIBLE))


def spell(text: str) -> str:
    """`text` as the letters that a pen writes."""
    return visible(text).translate(_TO_PEN_FORMS)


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


def describe(character: str) -> str:
    """A character for a message, safe to print whatever it is."""
    name = " ".join(filter(None, [f"U+{ord(character):04X}", unicodedata.name(character, "")]))
    return f"'{character}' ({name})" if character.isprintable() else name
