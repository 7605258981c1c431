"""A hand to give away: letter shapes and habits, and nothing that was said."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkpad.document import Document
from inkpad.errors import FileError, HandError
from inkpad.glyphs import codec
from inkpad.hand.enrolment import Learner, style_key
from inkpad.hand.record import MOST_BYTES, Record, pack, unpack
from inkpad.hand.shared_letters import Letters
from inkpad.ink.ink import Array, Guides, Ink, Sample
from inkpad.page.phrases import guides_of, moved
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, Sheet
from inkpad.runtime.models import Models
from inkpad.storage import files
from inkpad.style.sharing import without_words
from inkpad.style.style import Style
from inkpad.text.mentions import mention

ROW, GAP, EDGE = (
    4.2,
    0.9,
    2.5,
)  # On the sheet of every shape, in x-heights: between baselines, between shapes, and round them all.


@dataclass(frozen=True, eq=False)
class SharedHand:
    """Look at `contents` and `sheet`, then `save` it."""

    style: Style
    phrases: tuple[Sample, ...]
    key: str

    @classmethod
    def of(cls, record: Record, models: Models, phrases: bool = False) -> "SharedHand":
        style = without_words(record.style or Learner(models).style_of(record))
        return cls(style, tuple(map(_bare, record.phrases if phrases else ())), style_key(models))

    @property
    def contents(self) -> list[str]:
        """All that it holds, in words."""
        seen, accents = self.style.seen, sum(map(len, self.style.accents.values()))
        found = [f"{self.style.templates.own.sum()} loose shapes of {len(seen)} characters: {seen}"]
        found += [f"{accents} drawings of accents"] * bool(accents)
        found += ["Habits: size, slant, spacing, joins and pen"]
        phrases = " ".join(mention(phrase.text) for phrase in self.phrases)
        return found + [f"Kept phrases, just as they were written: {phrases}"] * bool(phrases)

    def sheet(self, shape: float = 1.5) -> Document:
        """Every stroke that it holds, in the order that it holds them. `shape` is about width over height."""
        own, slant = self.style.templates, self.style.habits.slant
        own = own[own.own & (own.drawing < 0)]
        drawings = [points.reshape(pieces, -1, 2) for points, pieces in zip(own.points, own.pieces, strict=True)]
        shapes = [list(codec.upright(strokes, -slant) * [1, -1]) for strokes in drawings + self.style.drawings]
        for phrase in self.phrases:
            guides = guides_of(phrase)
            shapes.append([(stroke - [0, guides.baseline_mm]) / guides.x_height_mm for stroke in phrase.ink.strokes])
        return Document((_laid_out(shapes, shape),), Page("none"), None)

    def save(self, path: files.PathLike, *, overwrite: bool = False) -> None:
        """It never replaces a hand that has ink, which may be someone's only backup."""
        with contextlib.suppress(FileError):
            if overwrite and Path(path).is_file() and unpack(files.read_bytes(path, MOST_BYTES), "", None).sessions:
                raise HandError(f"{path} is a whole hand, which a shared one must not replace; choose another name")
        record = Record(phrases=self.phrases, letters=Letters.of(self.style, self.key))
        files.save_file(Path(path), pack(record), overwrite=overwrite)


def _bare(phrase: Sample) -> Sample:
    """Without when and where it was written."""
    ink, (x, y) = phrase.ink, phrase.ink.xy.min(0).tolist()
    channels = {name: own - np.fmin.reduce(own) if name == "T" else own for name, own in ink.channels.items()}
    guides = phrase.guides and Guides(phrase.guides.baseline_mm - y, phrase.guides.x_height_mm)
    clipping = phrase.clipping and moved(phrase.clipping, 1, -x, -y)
    return Sample(phrase.text, Ink(ink.xy - [x, y], ink.ends, channels), guides=guides, clipping=clipping)


def _laid_out(shapes: list[list[Array]], sheet_shape: float) -> Sheet:
    """In rows. Each shape is its strokes, in x-heights with y down from the baseline."""
    spans = [(min(own[:, 0].min() for own in shape), max(own[:, 0].max() for own in shape)) for shape in shapes]
    widths = [float(right - left) + GAP for left, right in spans]
    room = max([*widths, (sum(widths) * ROW * sheet_shape) ** 0.5])
    rows: list[list[Array]] = []
    x = np.inf
    for shape, (left, _), width in zip(shapes, spans, widths, strict=True):
        if x + width > room:
            rows, x = [*rows, []], 0.0
        rows[-1] += [(stroke + [EDGE + x - left, ROW * len(rows)]) * Page.size_mm for stroke in shape]
        x += width
    lines = (Line("", Ink.from_strokes(row), ROW * n * Page.size_mm, ()) for n, row in enumerate(rows, 1))
    return Sheet((room + 2 * EDGE) * Page.size_mm, (ROW * len(rows) + EDGE) * Page.size_mm, tuple(lines))
