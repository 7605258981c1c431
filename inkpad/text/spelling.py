"""Spells any character that can be written as ASCII letters, drawn signs and marks."""

import functools
import string
import unicodedata
from collections.abc import Container, Iterator
from typing import NamedTuple

from inkpad.text.marks import MARKS


class Part(NamedTuple):
    """One glyph of a character."""

    base: str
    marks: str = ""  # Keys of `MARKS`.
    scale: tuple[float, float] = (1.0, 1.0)
    rise: float = 0.0  # In x-heights.
    tight: bool = False  # It touches the glyph before, as in "æ".
    dotless: bool = False
    block: bool = False

    @property
    def moved(self) -> bool:
        """Whether it has left the line, so that it can neither join nor tuck under a neighbour."""
        return bool(self.rise) or self.scale != (1, 1)

    @property
    def printed(self) -> bool:
        """Whether it is only part of a sign, which a looped or joined form would spoil."""
        return self.block or self.tight or self.moved or any(MARKS[mark].spans for mark in self.marks)

    @property
    def plain(self) -> bool:
        return self == Part(self.base)


# Unicode's default ignorable characters, which have no ink: joiners, direction marks, variation selectors, fillers and
# tags. U+FFFC is what is left of a picture in pasted text.
_NO_INK = (
    "AD 34F 61C 115F-1160 17B4-17B5 180B-180F 200B-200F 202A-202E 2060-206F 3164 FE00-FE0F FEFF FFA0 FFF9-FFFC "
    "1BCA0-1BCA3 1D173-1D17A E0000-E01EF"
)
INVISIBLE = dict.fromkeys(
    code for span in _NO_INK.split() for code in range(int(span.split("-")[0], 16), int(span.split("-")[-1], 16) + 1)
)

# A pen makes no difference between these and their plain forms.
_SAME_BY_PEN = {
    **dict.fromkeys("\u2018\u2019\u201b\u2032\u02bb\u02bc\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("♥❤❣💕💖💗💙💚💛💜🧡🤍🩷", "♡"),
    **dict.fromkeys("★⭐🌟✨", "☆"),
    **dict.fromkeys("✔✅☑", "✓"),
    **dict.fromkeys("😊🙂☻😌🤗", "☺"),
    **dict.fromkeys("😃😄😁😆", "😀"),
    **dict.fromkeys("🙁😞😔😢", "☹"),
    **dict.fromkeys("•▪■⚫", "●"),
    **dict.fromkeys("◦◯", "○"),
    **dict.fromkeys("➔➜➡⇒⟶", "→"),
    **dict.fromkeys("♫🎵🎶", "♪"),
    **dict.fromkeys("❀🌸🌼", "✿"),
    "□": "☐",
    "\u201a": ",",
    "\u201e": ",,",
    "…": "...",
    "ĳ": "ij",
    "Ĳ": "IJ",
    "ŉ": "'n",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
}
# Letters that Unicode does not decompose, or not as they are written: a base, then marks.
_MARKED = {
    "ø": "o\u0338",
    "Ø": "O\u0338",
    "ł": "l\u0337",
    "Ł": "L\u0337",
    "đ": "d\u0335",
    "Đ": "D\u0336",
    "Ð": "D\u0336",
    "ħ": "h\u0335",
    "Ħ": "H\u0305",
    "ŧ": "t\u0334",
    "Ŧ": "T\u0334",
    "ŋ": "n\u0321",
    "Ŋ": "N\u0321",
    "ď": "d\u0315",
    "ť": "t\u0315",
    "ľ": "l\u0315",
    "Ľ": "L\u0315",
    "ģ": "g\u0312",
    **{letter: unicodedata.normalize("NFD", letter)[0] + "\u0326" for letter in "ĢķĶļĻņŅŗŖ"},
    "€": "C\u0333",
    "¥": "Y\u033f",
    "¢": "c\u20d2",
    "µ": "u\u0329",
    "±": "+\u0331",
    "÷": "-\u0307\u0323",
}


def _small(base: str, rise: float, size: float = 0.55, marks: str = "") -> Part:
    return Part(base, marks, (size, size), rise)


GUILLEMET = (0.4, 0.7)
FRACTIONS = ("¼½¾⅓⅔⅕⅛⅜⅝⅞", "1131211357", "4243358888")
_BUILT = {
    **{dash: (Part("-", scale=(1.5, 1)),) for dash in "\u2012\u2013\u2212"},
    **{dash: (Part("-", scale=(2.8, 1)),) for dash in "\u2014\u2015"},
    **{pair: (Part(a, block=True), Part(b, tight=True)) for pair, a, b in zip("æÆœŒ", "aAoO", "eEeE", strict=True)},
    **{raised: (_small(digit, 1.0),) for digit, raised in zip(string.digits, "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True)},
    **{sunk: (_small(digit, -0.35),) for digit, sunk in zip(string.digits, "₀₁₂₃₄₅₆₇₈₉", strict=True)},
    **{f: (_small(a, 0.9), Part("/"), _small(b, 0)) for f, a, b in zip(*FRACTIONS, strict=True)},
    **dict.fromkeys("\u00d7✗✘❌", (_small("X", 0.2, 0.5),)),
    "™": (_small("T", 1.15, 0.45), _small("M", 1.15, 0.45)),
    **{sign: (Part(base, scale=GUILLEMET),) * 2 for sign, base in ("«<", "»>")},
    **{sign: (Part(base, scale=GUILLEMET),) for sign, base in ("\u2039<", "\u203a>")},
    **{sign: (Part(base, scale=(-1, -1), rise=1.15),) for sign, base in ("¿?", "¡!")},
    **{sign: (_small(base, 1.15, 0.65, "\u0331"),) for sign, base in ("ªa", "ºo")},
    **{sign: (_small(base, 0.4, 0.5, "\u20dd"),) for sign, base in ("©C", "®R")},
    **{sign: (Part(base), Part(".", rise=0.8)) for sign, base in ("ŀl", "ĿL")},
    "°": (_small("o", 1.3, 0.5),),
    "·": (Part(".", rise=0.55),),
    "¨": (Part(".", rise=1.5), Part(".", rise=1.5)),
    "¯": (Part("-", rise=1.1),),
    "\u00b8": (Part(",", rise=-0.15),),
    "\u0131": (Part("i", dotless=True),),
    "ĸ": (_small("K", 0, 0.58),),
}


def visible(text: str) -> str:
    """`text` composed (NFC), without the characters that have no ink."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(INVISIBLE))


@functools.lru_cache(4096)
def parts_of(character: str) -> tuple[Part, ...]:
    """A character with no spelling is its own base."""
    if character in _BUILT:
        return _BUILT[character]
    if character in _SAME_BY_PEN:
        return tuple(map(Part, _SAME_BY_PEN[character]))
    # A sign such as ≠ decomposes too, but its stroke is not an accent.
    spelled = _MARKED.get(character) or (unicodedata.normalize("NFD", character) if character.isalpha() else character)
    base, marks = spelled[0], spelled[1:]
    if not all(mark in MARKS for mark in marks):
        return (Part(character),)
    dotless = base in "ij" and any(MARKS[mark].stacks and MARKS[mark].height == 1 for mark in marks)
    return (Part(base, marks, dotless=dotless),)


def _parts(text: str, taught: Container[str]) -> Iterator[Part]:
    return (part for character in text for part in ((Part(character),) if character in taught else parts_of(character)))


def bases(text: str, taught: Container[str] = ()) -> str:
    """The base of each part of `text`. A taught character is written whole."""
    return text if text.isascii() else "".join(part.base for part in _parts(text, taught))


def changed_parts(text: str, taught: Container[str] = ()) -> dict[int, Part]:
    """The parts that are not plain, by their place in `bases(text)`."""
    return {} if text.isascii() else {index: part for index, part in enumerate(_parts(text, taught)) if not part.plain}


def describe(character: str) -> str:
    """A character for a message, safe to print whatever it is."""
    name = " ".join(filter(None, [f"U+{ord(character):04X}", unicodedata.name(character, "")]))
    return f"'{character}' ({name})" if character.isprintable() else name
