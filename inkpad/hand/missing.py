"""Which letters of a text are not the person's own, and the least that they could write to supply them."""

import re
import string
from dataclasses import dataclass

from inkpad.hand.hand import Hand
from inkpad.hand.store import is_demo
from inkpad.text import spelling
from inkpad.text.emphasis import without_markup
from inkpad.text.mentions import MENTION

ASKED_FOR = string.ascii_uppercase + string.ascii_lowercase + string.digits + "&"
WORD = re.compile(r"(?:[^\W_]|&){1,20}")
LONGEST_LINE = 40  # Characters. What does not fit is left for a second line.
EFFORT_OF_A_WORD = 2  # In letters.


@dataclass(frozen=True)
class Missing:
    characters: str  # Empty if all are the person's own.
    line: str  # To copy and enrol: a few of the text's own words, which then are written as the person wrote them.


def missing_characters(hand: Hand, text: str) -> str:
    """The letters and digits of `text` that the hand makes up. A demo hand is nobody's, and lacks none."""
    typed = spelling.visible("".join(set(MENTION.sub(" ", without_markup(text)))))
    wanted = set(spelling.bases("".join(filter(WORD.match, typed)), hand.style.taught)) - set(hand.seen)
    if hand.style.habits.in_capitals:
        wanted = set(map(str.upper, wanted))
    return "" if is_demo(hand.name) else "".join(character for character in ASKED_FOR if character in wanted)


def missing_letters(hand: Hand, text: str) -> Missing:
    """The letters and digits of `text` that are not the person's own, and a short line that has them."""
    characters, text = missing_characters(hand, text), spelling.visible(MENTION.sub(" ", without_markup(text)))
    words = WORD.findall(text.upper() if hand.style.habits.in_capitals else text)
    # An accented letter does not teach its base, so a word may have to be copied without its accents.
    offered = list(dict.fromkeys([*words, *map(spelling.bases, words)]))
    wanted, chosen = set(characters), list[str]()
    while wanted:
        word = max(offered, key=lambda word: len(wanted.intersection(word)) / (len(word) + EFFORT_OF_A_WORD))
        if wanted.isdisjoint(word) or (chosen and len(" ".join([*chosen, word])) > LONGEST_LINE):
            break
        chosen.append(word)
        wanted -= set(word)
    return Missing(characters, " ".join(sorted(chosen, key=offered.index)))
