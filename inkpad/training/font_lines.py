"""Sets random words in fonts. These bring the letters and words that no corpus has, and teach what print is."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import wordfreq
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from inkpad.align.guidelines import measure_slant
from inkpad.errors import InkError
from inkpad.ink.ink import Array
from inkpad.scan.lines.lettering import LABELS, readable
from inkpad.scan.lines.strips import INK, PITCH, PRINT, SPACE, X_HEIGHT
from inkpad.training.lines import KEPT_ROWS, ZOOM, Example, half_classes

LANGUAGE_SHARES = {"en": 0.62, "de": 0.18, "es": 0.14, "fr": 0.06}
WORDS, FLATTENING = 20_000, 0.6  # Words of each language; and the power of their frequencies, so that rare ones show.
CAPITALISED, NUMBERS, PUNCTUATED = 0.35, 0.1, 0.2  # Shares of words.
IN_CAPITALS, PRINTED_IN_CAPITALS = 0.12, 0.3  # Shares of lines.
NUMBER_FORMS = [
    "d",
    "d",
    "d",
    "dd",
    "ddd",
    "19dd",
    "18dd",
    "d/d",
    "1/2",
    "1/4",
    "3/4",
    "½",
    "¼",
    "¾",
    "d½",
    "d-d",
    "dd°",
    "dd0°",
    "$d.dd",
    "£dd",
    "d€",
    "dd%",
    "#dd",
    "dd/dd/dd",
    "d:dd",
    "dth",
]
PUNCTUATION = [
    "_,",
    "_,",
    "_,",
    "_.",
    "_.",
    "_.",
    "_!",
    "_?",
    "_:",
    "_;",
    "_'s",
    "_-",
    "(_)",
    '"_"',
    "¿_?",
    "¡_!",
    "&",
    "+",
    "-",
    "=",
]
DRAWN_X_HEIGHT = 22  # Pixels.


def with_digits(form: str, random: np.random.Generator) -> str:
    return "".join(str(random.integers(10)) if character == "d" else character for character in form)


class Wordsmith:
    """Makes up lines of words that mean nothing together."""

    def __init__(self) -> None:
        self.lists = []
        for language in LANGUAGE_SHARES:
            words = [word for word in wordfreq.top_n_list(language, WORDS) if word.isalpha() and readable(word) == word]
            frequencies = wordfreq.get_frequency_dict(language)
            self.lists.append((words, np.cumsum(np.power([frequencies[word] for word in words], FLATTENING))))

    def words(self, random: np.random.Generator) -> list[str]:
        words, odds = self.lists[random.choice(len(self.lists), p=list(LANGUAGE_SHARES.values()))]
        chosen = np.searchsorted(odds, random.uniform(0, odds[-1], random.integers(2, 7)))
        return [self._dressed(words[index], random) for index in chosen]

    def _dressed(self, word: str, random: np.random.Generator) -> str:
        if random.random() < NUMBERS:
            return with_digits(random.choice(NUMBER_FORMS), random)
        if word.endswith("ss") or "sse" in word:  # The lists spell "ß" so.
            word = word.replace("ss", "ß") if random.random() < 0.25 else word
        word = readable(word.capitalize()) if random.random() < CAPITALISED else word
        return str(random.choice(PUNCTUATION)).replace("_", word) if random.random() < PUNCTUATED else word


class Face:
    """One font, at a size and slant that make it like a strip."""

    def __init__(self, path: Path, printed: bool) -> None:
        self.printed, self.name = printed, path.stem
        sample = _inked("acemnorsuvwx", ImageFont.truetype(path, 100), 400)
        rows = np.flatnonzero(sample.sum(1) > 0.4 * np.median(np.sort(sample.sum(1))[-20:]))
        size = DRAWN_X_HEIGHT / (np.ptp(rows) + 1)
        self.font, self.middle = ImageFont.truetype(path, 100 * size), (rows.mean() - 200) * size
        known = set(map(chr, TTFont(path).getBestCmap())).intersection(LABELS)
        self.advances = {character: self.font.getlength(character) for character in known}
        mask = (_inked("little hill, build kind", ImageFont.truetype(path, 100), 400) > 127).view(np.uint8)
        outlines = [outline[:, 0] for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]]
        self.slant = measure_slant(np.concatenate([np.roll(own, -12, 0) - own for own in outlines]) * [1.0, -1.0])

    def line(self, words: Sequence[str], random: np.random.Generator) -> Example:
        text, zoom = " ".join(words), ZOOM * X_HEIGHT / DRAWN_X_HEIGHT
        rows = round(KEPT_ROWS / zoom)
        gaps = DRAWN_X_HEIGHT * random.uniform(0.6, 1.6) * np.exp(random.normal(0, 0.3, len(words)))
        widths = np.array([self.font.getlength(word) for word in words])
        lefts = np.cumsum(widths + gaps) - widths - gaps[0] + 1.5 * DRAWN_X_HEIGHT
        image = Image.new("L", (int(lefts[-1] + widths[-1] + 1.5 * DRAWN_X_HEIGHT), rows))
        for left, word in zip(lefts, words, strict=True):
            ImageDraw.Draw(image).text((left, rows / 2 - self.middle), word, INK, self.font, "ls")
        # A line of capitals has no small letters to be measured by, so it may be found at their size.
        size = random.uniform(0.55, 1) if text.isupper() else 1
        shear = np.array([[1, self.slant, -self.slant * rows / 2], [0, size, (1 - size) * (rows + DRAWN_X_HEIGHT) / 2]])
        across = ZOOM * PITCH * len("".join(words)) / widths.sum()
        shape = (round(image.width * across), KEPT_ROWS)
        strip = cv2.resize(cv2.warpAffine(np.asarray(image), shear, image.size), shape, interpolation=cv2.INTER_AREA)
        edges, classes = [], [SPACE]
        for left, width, word in zip(lefts, widths, words, strict=True):
            halves = np.cumsum([0, *np.repeat([self.advances[character] for character in word], 2)])
            edges += list(left + halves * width / halves[-1])
            classes += [PRINT if self.printed else half for character in word for half in half_classes(character)]
            classes.append(SPACE)
        return Example(strip, np.take(classes, np.searchsorted(edges, np.arange(shape[0]) / across)), text, self.name)


def _inked(text: str, font: ImageFont.FreeTypeFont, rows: int) -> Array:
    image = Image.new("L", (int(font.getlength(text)) + rows // 2, rows))
    ImageDraw.Draw(image).text((rows // 4, rows // 2), text, 255, font, "ls")
    return np.asarray(image)


class FontSetter:
    """Makes lines in the fonts of a folder's `hand` and `print` subfolders."""

    def __init__(self, folder: Path) -> None:
        self.faces = [
            Face(path, kind == "print") for kind in ("hand", "print") for path in sorted(folder.glob(f"{kind}/*"))
        ]
        if not self.faces:
            raise InkError(f"there are no fonts in {folder / 'hand'} or {folder / 'print'}")
        self.smith = Wordsmith()

    def __call__(self, random: np.random.Generator) -> Example:
        face, words = self.faces[random.integers(len(self.faces))], self.smith.words(random)
        if random.random() < (PRINTED_IN_CAPITALS if face.printed else IN_CAPITALS):
            words = [readable(word.upper()) for word in words]
        words = [word for word in words if word and face.advances.keys() >= set(word)]
        return face.line(words, random) if words else self(random)
