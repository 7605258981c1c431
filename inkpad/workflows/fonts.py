"""Turns a hand into a font, for programs that can only type."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from inkpad import seeding
from inkpad.errors import FileError, SettingError, TextError
from inkpad.export.font import Drawing, Typeface, font
from inkpad.hand.hand import Hand
from inkpad.ink import geometry
from inkpad.ink.ink import Ink
from inkpad.ink.word import Word
from inkpad.page.writer import DEFAULT_NEATNESS, Writer
from inkpad.runtime.models import shipped_folder
from inkpad.storage.files import PathLike, save_file
from inkpad.text.mentions import mention
from inkpad.text.spelling import visible
from inkpad.workflows.cards.scribe import any_seed

TURNS = 5  # Drawings of each character.
LONGEST_FAMILY = 31  # Windows cuts a longer name.
BLOCKS = ((0x21, 0x21C), (0x1EA0, 0x1EFA), (0x2010, 0x203B), (0x20AC, 0x20AD), (0x2661, 0x2666))
# Lengths are in x-heights.
JOIN_HEIGHT, JOIN_BAND, JOIN_REACH = 0.5, 0.22, 0.38
JOIN_SAG = (0.05, 0.08)
SIGN_BEARING = 0.2  # Keeps a comma clear of the tail before it.
EXIT_SHARE, EXIT_BAND = 0.5, 0.72  # To run on, a stroke must end this far across its letter, and this near that height.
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
    words = writer.write(texts, seeding.word_keys(texts, any_seed(seed)))
    gap, drawings = TIGHTENING * style.habits.letter_gap, {character: list[Drawing]() for character in characters}
    for character, word in zip(texts, words, strict=True):
        joins = style.habits.joining > 0 and character.islower()
        drawings[character].append(_joining(word, gap) if joins else _spaced(word, gap, not character.isalnum()))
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


def _joining(word: Word, gap: float) -> Drawing:
    """Every small letter begins where it crosses one height, and runs on to that height, so any two meet."""
    ink = word.ink
    dense = geometry.resample(ink.xy, ink.stroke_of_point, JOIN_BAND / 4)[0]
    band, body = (dense[np.abs(dense[:, 1] + JOIN_HEIGHT) < reach, 0] for reach in (JOIN_BAND, JOIN_HEIGHT))
    if not len(band):
        return _spaced(word, gap)
    left = min(band.min(), body.min() + JOIN_REACH)  # The foot of an s must clear the letter before.
    ink, right = replace(ink, xy=ink.xy - [left, 0]), float(body.max() - left)
    strokes = ink.strokes
    exits = [
        index
        for index, xy in enumerate(strokes)
        if np.ptp(xy[:, 1]) > JOIN_HEIGHT
        and xy[-1, 0] > EXIT_SHARE * right
        and abs(xy[-1, 1] + JOIN_HEIGHT) < EXIT_BAND
    ]
    if not exits:
        return Drawing(ink, right + gap)
    stroke = strokes[exits[-1]]
    end, step = stroke[-1], stroke[-1] - stroke[-2]
    if end[0] > right - JOIN_BAND / 2 and step[0] > 0 and -end[1] > JOIN_HEIGHT - JOIN_BAND:  # It runs on already.
        return Drawing(ink, float(end[0]))
    tip = np.array([right + JOIN_REACH, -JOIN_HEIGHT])
    onward = end + step / (np.hypot(*step) + 1e-9) * np.hypot(*(tip - end)) / 3
    dip = (end + tip) / 2 + JOIN_SAG
    t = np.linspace(0, 1, 8)[1:, None]
    curve = (1 - t) ** 3 * end + 3 * t * (1 - t) * ((1 - t) * onward + t * dip) + t**3 * tip
    strokes[exits[-1]] = np.vstack([stroke, curve])
    return Drawing(Ink.from_strokes(strokes), float(tip[0]) - JOIN_BAND / 4)
