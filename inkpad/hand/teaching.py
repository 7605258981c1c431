"""Teaches a hand a character, from the person's own samples or from other hands."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkpad.align.taught import is_taught
from inkpad.errors import HandError, InkError, TextError
from inkpad.glyphs.codec import upright
from inkpad.hand.enrolment import Learner
from inkpad.hand.hand import Hand
from inkpad.hand.store import Store
from inkpad.ink.ink import Array, Guides, Ink, Sample
from inkpad.ink.reading import is_ink, read_samples
from inkpad.storage.files import PathLike
from inkpad.storage.pictures import is_picture
from inkpad.style.character_matrix import estimate_matrix
from inkpad.style.learning import MOST_TAUGHT
from inkpad.style.style import Style
from inkpad.text import spelling

# Small letters that leave the band of the x-height. Ink from a file does not say where its lines were.
ASCENDING = "bdfhkltijβδζθλξϐϑбђћіїјфðþßſ"  # noqa: RUF001
DESCENDING = "gjpqyβγζημξρςφχψруфђјџþŋ"  # noqa: RUF001
TAILED, TAIL, MARK_HEIGHT = "дцщДЦЩ", 0.35, 0.65
REACH_SHARE = 0.88  # `Style.reach` is that of the hand's longer strokes.
WIDEST = 1.6  # A sign's width, in capital heights.


def check_character(text: str) -> str:
    """The one character that `text` is."""
    character = spelling.visible(text).strip()
    if (
        len(character) != 1
        or unicodedata.category(character)[0] in "MZ"
        or unicodedata.category(character) in ("Cc", "Cs")
    ):
        raise TextError(f"{text[:20]!r} is not one character; teach a single letter, sign or emoji at a time")
    return character


def teach(
    hand: Hand,
    character: str,
    samples: Sequence[Sample | PathLike],
    *,
    store: Store | None = None,
    same_session: bool = False,
) -> Hand:
    """Add 1 to 5 samples of one character as a session. A sample without guides is sized by what character it is."""
    character = check_character(character)
    given = [own for source in samples for own in samples_of(character, source)]
    if not 1 <= len(given) <= MOST_TAUGHT:
        raise InkError(f"a character is taught from 1 to {MOST_TAUGHT} samples, and there are {len(given)}")
    learner, lessons = Learner(hand.models), []
    for number, sample in enumerate(given, 1):
        lessons.append(
            replace(sample, text=character, guides=sample.guides or _guides(character, sample.ink, hand.style))
        )
        if isinstance(reason := learner.read(lessons[-1]), str):
            raise InkError(f"sample {number} cannot be {spelling.describe(character)}: {reason}")
    return Hand.enroll(hand.name, *lessons, store=store, same_session=same_session).hand


def samples_of(character: str, source: Sample | PathLike) -> list[Sample]:
    """A file is one sample, unless it labels several with the character. A picture is traced."""
    if isinstance(source, Sample):
        return [source]
    if is_picture(source) and not is_ink(source):
        from inkpad.scan.characters import trace_character
        from inkpad.scan.pictures import open_pictures

        return [trace_character(picture) for picture in open_pictures(source)]
    if not (own := [one for one in read_samples(source) if spelling.visible(one.text).strip() in ("", character)]):
        raise InkError(f"{source} is labelled as other text than {spelling.describe(character)}")
    return own


def borrow(hand: Hand, character: str, teachers: Sequence[Hand], *, store: Store | None = None) -> Hand:
    """Teach a character that only other hands have written, as this hand would be likely to write it."""
    character = check_character(character)
    writers: list[Array] = []
    drawings: list[Array] = []
    for teacher in teachers:
        style = teacher.style
        own = [drawing for code, drawing in zip(style.drawn, style.drawings, strict=True) if code == character]
        if not own:
            raise HandError(f"{teacher.name!r} has not been taught {spelling.describe(character)}")
        writers, drawings = writers + [style.writer] * len(own), drawings + own
    if not drawings:
        raise HandError("there is no hand to learn the character from")
    drawing = estimate_matrix(np.array(writers), drawings).drawing_for(hand.style.writer)
    return teach(hand, character, [_lesson(character, drawing, hand.style)], store=store)


def lessons_of(hand: Hand) -> list[Sample]:
    """The samples that taught this hand its characters. A shared hand has none, so they are drawn from its shapes."""
    if not hand.record.letters:
        return [own for own in hand.samples if is_taught(own)]
    style = hand.style
    own = style.templates[style.templates.own & (style.templates.code > 0)]
    return [
        _lesson(chr(code), style.drawings[drawing] if drawing >= 0 else points.reshape(pieces, -1, 2), style)
        for code, drawing, points, pieces in zip(own.code, own.drawing, own.points, own.pieces, strict=True)
    ]


def _lesson(character: str, drawing: Array, style: Style) -> Sample:
    """An upright (strokes, points, 2) drawing in x-heights, as ink of the style's slant and size."""
    size_mm = style.habits.x_height_mm
    ink = Ink.from_strokes(list(upright(drawing, -style.habits.slant) * [size_mm, -size_mm]))
    return Sample(character, ink, guides=Guides(0.0, size_mm))


def _guides(character: str, ink: Ink, style: Style) -> Guides:
    (above, below), spelled = np.multiply(style.reach, REACH_SHARE), unicodedata.normalize("NFD", character)
    base, marks = spelled[0], spelled[1:]
    top = above if base in ASCENDING or not base.islower() else 1.0
    bottom = -below if base in DESCENDING else -TAIL * (base in TAILED)
    sides = {unicodedata.combining(mark) for mark in marks}
    top, bottom = top + MARK_HEIGHT * (230 in sides), bottom - MARK_HEIGHT * bool(sides & {202, 220})
    if not len(ink.xy):
        raise InkError("a sample has no ink")
    (width, height), middle = np.ptp(ink.xy, axis=0), (ink.xy[:, 1].min() + ink.xy[:, 1].max()) / 2
    size_mm = float(max(height / (top - bottom), width / (WIDEST * above), 1e-9))
    return Guides(float(middle + size_mm * (top + bottom) / 2), size_mm)
