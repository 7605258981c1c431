"""Learns from a form with one character to a box, as font makers use."""

import io
import itertools
import string
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL
from inkpad.errors import InkError, UnlabelledError
from inkpad.glyphs import appearance, codec
from inkpad.ink.ink import Array, Clipping, Guides, Ink, Sample
from inkpad.runtime.models import Models
from inkpad.scan.boxes import LEAST_BOXES, Content, find_boxes, in_reading_order, lift_contents
from inkpad.scan.characters import strokes_of
from inkpad.scan.pictures import Picture, open_pictures
from inkpad.storage.files import PathLike
from inkpad.text import alphabet, spelling

_SMALL, _CAPITALS, _DIGITS = string.ascii_lowercase, string.ascii_uppercase, string.digits
# What a form with no transcript may hold. The first is the order of the Handwrite font maker's.
USUAL_ORDERS = (
    _CAPITALS + _SMALL + _DIGITS + ".,;:!?\"'-+=/%&()[]",
    _SMALL + _CAPITALS + _DIGITS,
    "".join(capital + capital.lower() for capital in _CAPITALS) + _DIGITS,
    alphabet.CHARACTERS,
)
RECOGNISED, LEAST_RECOGNISED = -3.0, 0.5  # A log probability, and the share of the letters that must reach it.
UNRECOGNISED, IN_A_ROW = -7.0, 3  # So many in a row below this are out of step with the text, and are left out.
# Shares of the filled boxes whose ink reaches a side: at which letters are sought, and at which it is a form even
# if they cannot be read. Writing on squared paper runs from one box into the next.
MOST_TOUCHING, PLAINLY_APART = 0.4, 0.12
SIDE_PIXELS = 8
SPACE = 1.3  # x-heights between the letters, once they are set in a row.
SIZE_TOLERANCE = 1.1  # With no neighbours to go by, people write an o as large as an O. This much of that is kept.
USUAL_X_HEIGHT_MM = 2.8  # People write larger in a box than on a card.


@dataclass(frozen=True, eq=False)
class _Letter:
    character: str
    content: Content
    strokes: list[Array]

    @property
    def token(self) -> int:
        return int(alphabet.tokens(spelling.bases(self.character) or " ")[0])

    @property
    def box(self) -> Array:
        """(2, 2) the lowest and the highest corner."""
        return np.array([(xy := np.concatenate(self.strokes)).min(0), xy.max(0)])


def read_forms(path: PathLike, transcript: str | None, models: Models) -> list[Sample]:
    """The samples of a file's pages, as far as they are forms."""
    forms = (read_form(picture, transcript, models) for picture in open_pictures(path))
    return [sample for form in itertools.takewhile(bool, forms) for sample in form or ()]


def read_form(picture: Picture, transcript: str | None, models: Models) -> list[Sample] | None:
    """None if the picture is no such form. The transcript gives the boxes' characters in reading order."""
    if not len(boxes := find_boxes(picture.rgb)):
        return None
    given = "".join(spelling.visible(transcript or "").split())
    for quarter_turns in (0, 1, 3, 2):
        contents = lift_contents(picture.rgb, [box for row in in_reading_order(boxes, quarter_turns) for box in row])
        filled = [content.mask for content in contents if content.mask.any()]
        touching = sum(mask.sum() > mask[SIDE_PIXELS:-SIDE_PIXELS, SIDE_PIXELS:-SIDE_PIXELS].sum() for mask in filled)
        if len(filled) < LEAST_BOXES or touching > MOST_TOUCHING * len(filled):
            return None
        traced = [(content, strokes_of(content.mask) if content.mask.any() else []) for content in contents]
        ways = [(_fit(letters, models), letters) for letters in _labellings(traced, given)]
        fit, letters = max(ways, key=lambda way: (way[0] > RECOGNISED).sum(), default=(np.zeros(0), []))
        if (fit > RECOGNISED).sum() > LEAST_RECOGNISED * np.isfinite(fit).sum():
            return _samples(list(itertools.compress(letters, _in_step(fit, IN_A_ROW if given else 1))), models)
    if touching > PLAINLY_APART * len(filled) or len(filled) < len(boxes) / 2:
        return None
    if not given:
        raise UnlabelledError(f"{picture.name} is a form whose boxes are in no usual order, so it needs a transcript")
    if max(map(len, (transcript or "").split())) > 1 and len(given) > len(boxes):
        return None  # Words in a table.
    raise InkError(
        f"{picture.name} is a form with {len(filled)} of its {len(boxes)} boxes filled, and they do not read as the "
        f"transcript's {len(given)} characters; give one for each box, row by row"
    )


def _labellings(traced: Sequence[tuple[Content, list[Array]]], given: str) -> list[list[_Letter]]:
    """A box that was left empty may have its character in the text or not, and a transcript may cover other pages."""
    texts = [given[start:] for start in range(0, len(given), len(traced))] or USUAL_ORDERS
    filled = [box for box in traced if box[1]]
    ways = [
        [_Letter(character, *box) for character, box in zip(text, boxes, strict=False) if box[1]]
        for text in texts
        for boxes in (traced, filled)
    ]
    return [letters for letters in ways if len(letters) >= (len(filled) if given else LEAST_BOXES)]


def _in_step(fit: Array, in_a_row: int) -> Array:
    """(letters,) false within each run of so many that do not look like their characters."""
    window = np.ones(in_a_row)
    return np.convolve(np.convolve(fit < UNRECOGNISED, window, "valid") == in_a_row, window) == 0


def _guides(letters: Sequence[_Letter], models: Models) -> tuple[float, Array]:
    """The x-height, and the baseline in each box. People put a letter anywhere in its box, so its shape must say."""
    tokens, boxes = np.array([letter.token for letter in letters]), np.array([letter.box for letter in letters])
    (bottom, top), (high, low) = models.letters["height"][tokens].T, boxes[..., 1].T
    plain = alphabet.LETTERS[tokens] & ~alphabet.DOTTED[tokens]
    sizes = (low - high) / np.maximum(top - bottom, 0.5)
    small = plain & (top < 1.3) & (bottom > -0.3)
    x_height = max(float(np.median(sizes[small if small.sum() > 3 else plain if plain.any() else ...])), 1.0)
    baselines = np.where(plain & (bottom < -0.3), high + top * x_height, low + bottom * x_height)
    return x_height, np.where(tokens == alphabet.OTHER, np.median(baselines), baselines)


def _fit(letters: Sequence[_Letter], models: Models) -> Array:
    """(letters,) the log probability that each looks like its character; NaN for those that the models lack."""
    x_height, baselines = _guides(letters, models)
    kept = [sorted(letter.strokes, key=len)[-codec.MOST_PIECES :] for letter in letters]
    strokes = [(s - [0, base]) / [x_height, -x_height] for own, base in zip(kept, baselines, strict=True) for s in own]
    pieces, tokens = np.array([len(own) for own in kept]), np.array([letter.token for letter in letters])
    piece = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    points = codec.sample_pieces(np.concatenate(strokes), piece, pieces)
    pictures = appearance.picture(points, appearance.ink_per_step(points, pieces))
    return np.where(tokens == alphabet.OTHER, np.nan, models.run("reader", pictures=pictures, token=tokens)[0])


def _samples(letters: Sequence[_Letter], models: Models) -> list[Sample]:
    """The letters that the models know, as one row. Each of the others is a taught character."""
    x_height = _guides(letters, models)[0]
    letters = [_evened(letter, x_height) for letter in letters]
    x_height, baselines = _guides(letters, models)
    mm, row, taught = USUAL_X_HEIGHT_MM / x_height, [], []
    for letter, baseline in zip(letters, baselines.tolist(), strict=True):
        if letter.token == alphabet.OTHER:
            ink = Ink.from_strokes([stroke * mm for stroke in letter.strokes])
            taught.append(Sample(letter.character, ink, guides=Guides(baseline * mm, USUAL_X_HEIGHT_MM)))
        else:
            row.append((letter, baseline))
    return [_in_a_row(row, x_height), *taught]


def _evened(letter: _Letter, x_height: float) -> _Letter:
    if letter.character not in "acemnorsuvwxz":
        return letter
    height = max(float(np.ptp(letter.box[:, 1])) / x_height, 0.5)
    zoom, own = float(np.clip(height, 1 / SIZE_TOLERANCE, SIZE_TOLERANCE)) / height, letter.content
    mask, cover = (cv2.resize(image, None, fx=zoom, fy=zoom) for image in (own.mask, own.cover))
    return _Letter(letter.character, Content(mask, cover, own.colours), [xy * zoom for xy in letter.strokes])


def _in_a_row(letters: Sequence[tuple[_Letter, float]], x_height: float) -> Sample:
    mm, right, strokes, corners = USUAL_X_HEIGHT_MM / x_height, 0.0, [], []
    for number, (letter, baseline) in enumerate(letters):
        corners.append(np.rint([right + x_height * SPACE - letter.box[0, 0], -baseline]))
        strokes += [np.hstack([(xy + corners[-1]) * mm, np.tile([number, 0], (len(xy), 1))]) for xy in letter.strokes]
        right = corners[-1][0] + letter.box[1, 0]
    ink = Ink.from_strokes(strokes, [LETTER_CHANNEL, DOUBT_CHANNEL])
    text = " ".join(letter.character for letter, _ in letters)
    return Sample(text, ink, clipping=_clipping([letter for letter, _ in letters], np.array(corners, int), mm))


def _clipping(letters: Sequence[_Letter], corners: Array, mm: float) -> Clipping:
    """The boxes' ink, moved as its strokes were."""
    origin, contents = corners.min(0), [letter.content for letter in letters]
    width, height = (np.ptp(corners, axis=0) + np.max([own.cover.shape[::-1] for own in contents], 0)).tolist()
    cover = np.zeros((height, width), np.uint8)
    for own, (left, top) in zip(contents, (corners - origin).tolist(), strict=True):
        place = cover[top : top + len(own.cover), left : left + own.cover.shape[1]]
        place[:] = np.maximum(place, np.rint(own.cover * 15) * 17)
    colour = np.minimum(np.median(np.concatenate([own.colours for own in contents]), axis=0), 255).astype(np.uint8)
    image = Image.new("RGB", (width, height), tuple(colour.tolist()))
    image.putalpha(Image.fromarray(cover))
    image.save(png := io.BytesIO(), "PNG")
    length = sum(np.hypot(*np.diff(xy, axis=0).T).sum() + 1 for letter in letters for xy in letter.strokes)
    pen = sum(int(own.mask.sum()) for own in contents) / length
    density = float(np.concatenate([own.cover[own.mask > 0] for own in contents]).mean())
    left, top, across, down, pen = (np.array([*origin - 0.5, width, height, pen]) * mm).tolist()
    return Clipping(png.getvalue(), left, top, across, down, f"#{colour.tobytes().hex()}", pen, density)
