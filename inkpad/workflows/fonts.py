"""Turns a hand into a font, for programs that can only type."""

from dataclasses import replace
from pathlib import Path
from unicodedata import category

from inkpad import seeding
from inkpad.errors import FileError, SettingError, TextError
from inkpad.export.font import Drawing, Typeface, font
from inkpad.hand.hand import Hand
from inkpad.ink.word import Word
from inkpad.page.writer import DEFAULT_NEATNESS, Writer
from inkpad.runtime.models import shipped_folder
from inkpad.storage.files import PathLike, save_file
from inkpad.synthesis.words import write_words
from inkpad.text.mentions import mention
from inkpad.text.spelling import visible
from inkpad.workflows.cards.scribe import any_seed
from inkpad.workflows.font_joins import NEIGHBOURS, joining_drawings

TURNS = 5  # Drawings of each character.
JOINED = 1.0  # Log odds of a join. A hand that lifts the pen more often reads better with its letters apart.
LONGEST_FAMILY = 31  # Windows cuts a longer name.
BLOCKS = ((0x21, 0x21C), (0x1EA0, 0x1EFA), (0x2010, 0x203B), (0x20AC, 0x20AD), (0x2661, 0x2666))
# Lengths are in x-heights.
SIGN_BEARING = 0.2  # Keeps a comma clear of the tail before it.
TIGHTENING = 0.8  # Boxes stand further apart than the shapes in them, which a hand spaces by eye.
SHIPPED_TERMS = (
    "For non-commercial use only. Made by inkpad with models trained on the UNIPEN corpus (International Unipen "
    "Foundation), whose terms forbid commercial use. Use it only with the consent of the person whose hand it is."
)
OWN_TERMS = (
    "Made by inkpad with its user's own models, and bound by the terms of the ink that they were trained on. "
    "Use it only with the consent of the person whose hand it is."
)


def save_font(
    hand: Hand,
    path: PathLike,
    *,
    family: str | None = None,
    phrases: bool = False,
    neatness: float = DEFAULT_NEATNESS,
    pen: str | None = None,
    seed: int | None = None,
    overwrite: bool = False,
) -> None:
    """Save a .ttf or .otf font, which menus call `family`. With `phrases`, typing `[[name]]` gives a kept phrase."""
    if Path(path).suffix.lower() not in (".ttf", ".otf"):
        raise FileError(f"a font's name must end with .ttf or .otf, not {path}")
    style, writer = hand.style, hand.writer(neatness)
    family = f"inkpad {hand.name}"[:LONGEST_FAMILY] if family is None else family.strip()
    if not (0 < len(family) <= LONGEST_FAMILY and family.isprintable()):
        raise SettingError(f"a font needs a name of 1 to {LONGEST_FAMILY} characters")
    wanted = dict.fromkeys([*(chr(code) for block in BLOCKS for code in range(*block)), *hand.seen])
    characters = [character for character in wanted if _writable(character, writer)]
    texts = [character for character in characters for _ in range(TURNS)]
    words = writer.write(texts, seeding.word_keys(texts, seed := any_seed(seed)))
    gap, drawings = TIGHTENING * style.habits.letter_gap, {character: list[Drawing]() for character in characters}
    for character, word in zip(texts, words, strict=True):
        drawings[character].append(_spaced(word, gap, not character.isalnum()))
    if style.habits.joining > JOINED and not style.habits.in_capitals:
        for letter in (own for own in characters if category(own) == "Ll" and own not in style.taught):
            texts = [letter.join(pair) for pair in NEIGHBOURS]
            words = write_words(texts, seeding.word_keys(texts, seed), style, neatness, hand.models, labelled=True)
            drawings[letter] = joining_drawings([word.ink for word in words], TURNS)
    for phrase in hand.placeable_phrases.values() if phrases else ():
        if set(phrase.name) <= {" ", *characters}:
            drawings[mention(phrase.name)] = [Drawing(phrase.ink, phrase.width + gap)]
    terms = SHIPPED_TERMS if hand.models.folder == shipped_folder() else OWN_TERMS
    face = Typeface(family, drawings, style.page.tidied(0).word_gap - gap, style.reach, terms)
    save_file(Path(path), font(face, hand.page(pen=pen) if pen else hand.page(), hand.dynamics), overwrite=overwrite)


def _writable(character: str, writer: Writer) -> bool:
    try:
        writer.check(character)
    except TextError:
        return False
    return bool(visible(character).strip())


def _spaced(word: Word, gap: float, sign: bool = False) -> Drawing:
    before = SIGN_BEARING * sign
    return Drawing(replace(word.ink, xy=word.ink.xy + [before, 0]), before + word.width + gap)
