"""Where a line of writing may end, and where a person would rather it did not.

The prohibitions are those of Unicode's line-breaking algorithm (UAX #14) that hold across spaces.
"""

import re
import unicodedata

NO_BREAK = frozenset("\u00a0\u202f\u2007")
_STOPS = "!?,.:;/%‰…\u203c\u2047\u2048\u2049\u0589\u061f"
_DASHES = "-\u2010\u2013\u2014"
_QUOTES = "\"'"
_TITLES = frozenset("Mr Mrs Ms Mx Miss Dr Prof Rev Sir St Aunt Auntie Uncle Mme Mlle Herr Frau Sr Sra".split())  # noqa: SIM905
_LINKS = frozenset("& + and et und y e en og och".split())  # noqa: SIM905
# Words that open a phrase, so that a break before them reads well.
_OPENERS = frozenset("from with and & to for on in at of but or as de pour avec et von und mit con".split())  # noqa: SIM905
_BULLET = re.compile(r"[-*+>•·\u2013\u2014]|\(?(\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.|[a-z]\.")


def _opens(character: str) -> bool:
    return unicodedata.category(character) in ("Ps", "Pi") or character in "¿¡"


def _closes(character: str) -> bool:
    return unicodedata.category(character) in ("Pe", "Pf", "Mn") or character in _STOPS


def forbidden(before: str, space: str, after: str) -> bool:
    """Whether a line must not end between these words."""
    return NO_BREAK.issuperset(space) or is_spaced_mark(before, after) or not after.strip(_DASHES + _QUOTES + _STOPS)


def is_spaced_mark(before: str, after: str) -> bool:
    """Whether one of these is punctuation that belongs to the other. ".com" and "»Hallo«" are words."""
    return all(map(_opens, before)) or (_closes(after[0]) and not any(map(str.isalnum, after)))


def tied(words: tuple[str, str, str, str]) -> float:
    """From 0 to 1, how strongly the middle two of four words belong on one line. A missing word is empty."""
    earlier, before, after, later = words
    if before in _LINKS:
        return float(_is_name(earlier) and after[0].isupper())
    if after in _LINKS:
        return float(_is_name(before) and later[:1].isupper())
    if after[0].isupper() and (before.removesuffix(".") in _TITLES or re.fullmatch(r"[A-HJ-Z]\.", before)):
        return 1.0
    if before in ("$", "£", "€", "#", "No.") or (before[-1].isdigit() and after[0] in "$£€°"):
        return 1.0
    return 0.4 * (_is_name(before) and after[0].isupper())


def _is_name(word: str) -> bool:
    return word[:1].isupper() and word[-1].isalpha()


def natural(before: str, after: str) -> bool:
    """Whether a reader would pause between these words."""
    return before[-1] in ",.;:!?" or after in _OPENERS


def is_bullet(word: str) -> bool:
    return bool(_BULLET.fullmatch(word))


def parts_of(word: str, length: int) -> list[str]:
    """A word that is wider than the line, cut after a hyphen or a slash if it can be, and not before punctuation."""
    parts = []
    while len(word) > length:
        cuts = [cut for cut in range(length, 0, -1) if not (_closes(word[cut]) or _opens(word[cut - 1]))]
        cut = next((cut for cut in cuts if word[cut - 1] in _DASHES + "/@" and 3 * cut > length), [*cuts, length][0])
        parts.append(word[:cut])
        word = word[cut:]
    return [*parts, word]
