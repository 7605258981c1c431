"""Writes an answer in its blank: on the line, inside the box, or a character to a cell."""

import functools
import re
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from inkpad.errors import TextError, UnwritableError
from inkpad.hand.hand import SEED_RANGE
from inkpad.ink.ink import Ink
from inkpad.ink.word import Word
from inkpad.page.composing import compose
from inkpad.page.printed import Block, Place
from inkpad.page.sheets import Line, PlacedWord
from inkpad.page.templates import LEGIBLE_MM
from inkpad.text.emphasis import without_markup
from inkpad.text.spelling import visible
from inkpad.text.tokens import check_length, tokenise, without_phrases
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.filling.answers import chosen, is_ticked
from inkpad.workflows.filling.blanks import Blank, Spot

LARGEST_MM, SMALLEST_MM = 2.8, 0.6  # x-heights. Only a box too low for more is written in below `LEGIBLE_MM`.
SHRINK, SQUEEZE = 0.94, 0.9  # Each step down in size; and how far under the least size one line may go to fit.
LINE_HEIGHT, PITCH, ASCENT = 2.9, 3.0, 1.9  # In x-heights: of a line in a box, between two, and above its baseline.
HOPELESS = 4  # A word that is about so many times as wide as its row is not even tried.
ONE_LINE_SHARE = 0.75  # Of its size, down to which an answer in a one-line field stays on one line.
EDGE_MM, INDENT_MM, LIFT_MM = 0.3, 1.2, 0.7  # Kept inside a box, before the first word, and above a printed line.
TALL_ON_LINE = 1.25  # Times the room above a line, that writing on it may reach.
TICK, TICK_SHARE = "✓", 1.3  # Of its box: people overshoot, and it must be seen at a glance.
TICK_PEN_MM = 0.45
_PIECE = re.compile(r"(?:\[\[.*?\]\]|\S)+")  # A word, or a phrase or marked words, which stay together.
_SEPARATORS = re.compile(r"[\s/.\-:()]")

Written = tuple[tuple[int, Block], ...]  # With the page that each is on.


class _Row(NamedTuple):
    spot: Spot
    baseline: float


class Clerk:
    """A scribe at one form. The same answer in the same blank always has the same ink."""

    def __init__(self, scribe: Scribe, seed: int) -> None:
        self.hand, self.seed, self._ink = scribe.hand, seed, scribe.ink
        self._writer = self.hand.writer(scribe.neatness, self.hand.page(**self._ink).letter_spacing)
        self._size = min(self.hand.page().size_mm, LARGEST_MM)
        self._words: dict[int, Word] = {}
        self._line = functools.lru_cache(256)(self._compose)
        self._width = functools.lru_cache(4096)(self._measure)

    def write(self, blank: Blank, answer: str) -> Written:
        """A `TextError` names the blank, and says why the answer cannot go in it."""
        check_length(len(answer))
        seed = self.seed + zlib.crc32(blank.name.encode(errors="replace")) * SEED_RANGE
        if not visible(without_markup(answer)).strip():
            return ()
        index = chosen(blank, answer) if blank.kind in ("choice", "list") else None
        if blank.kind in ("tick", "choice"):
            spots = blank.spots * is_ticked(blank, answer) if index is None else (blank.spots[index],)
            return tuple((spot.page, self._tick(spot, seed)) for spot in spots)
        text = answer.strip() if index is None else str(blank.options[index])
        try:
            self._writer.check(without_phrases(text, self.hand.placeable_phrases))
        except UnwritableError as error:
            raise UnwritableError(f"in {blank.name!r}, {error}") from error
        if blank.kind == "comb":
            return tuple((spot.page, self._comb(blank, spot, text, seed + n)) for n, spot in enumerate(blank.spots))
        places = [blank.spots] if blank.kind == "lines" else [(spot,) for spot in blank.spots]
        return tuple(own for n, spots in enumerate(places) for own in self._text(blank, spots, text, seed + 1000 * n))

    def _compose(self, text: str, size: float, seed: int) -> Block:
        """One line, with its ink starting at x = 0 and its baseline at y = 0."""
        page = self.hand.page(**{**self._ink, "paper": "none", "size_mm": size})
        [sheet] = compose(text, self._writer, page, seed, self.hand.placeable_phrases, self._words)
        line = sheet.lines[0]
        return Block((line,), page, Place(page.pen_width_mm / 2 - float(line.ink.xy[:, 0].min()), -line.baseline_mm))

    def _within(self, text: str, size: float, seed: int, excess: Callable[[Spot], float]) -> Block:
        """Smaller, by as many times as its ink is too large."""
        block = self._line(text, size, seed)
        over = excess(extent(block))
        return self._line(text, max(SMALLEST_MM, round(size / over / 1.01, 2)), seed) if over > 1 else block

    def _measure(self, piece: str) -> float:
        """About, in x-heights."""
        phrases = self.hand.placeable_phrases
        tokens = tokenise(piece, phrases)
        return float(
            sum(phrases[own.phrase].width if own.phrase else self._writer.widths(own.text).sum() for own in tokens)
        )

    def _tick(self, spot: Spot, seed: int) -> Block:
        drawn = extent(self._line(TICK, self._size, seed))
        size = self._size * TICK_SHARE * min(spot.width / drawn.width, spot.height / drawn.height)
        block = self._line(TICK, round(min(max(size, SMALLEST_MM), 2 * LARGEST_MM), 2), seed)
        block = replace(
            block, page=replace(block.page, pen_mm=max(TICK_PEN_MM, self.hand.page(**self._ink).pen_width_mm))
        )
        ink = extent(block)
        x = max(spot.middle[0] - ink.middle[0], spot.left + spot.width / 10 - ink.left)
        return _moved(block, x, min(spot.middle[1] - ink.middle[1], spot.bottom - spot.height / 8 - ink.bottom))

    def _comb(self, blank: Blank, spot: Spot, text: str, seed: int) -> Block:
        characters = unicodedata.normalize("NFC", " ".join(visible(text).split()))
        if len(characters) > blank.cells:  # A date or a code whose separators are printed, or not wanted.
            characters = _SEPARATORS.sub("", characters)
        if not 0 < len(characters) <= blank.cells:
            raise TextError(f"{blank.name!r} has {blank.cells} boxes, and its text has {len(text)} characters")
        pitch, inks = spot.width / blank.cells, []
        size = round(max(SMALLEST_MM, min(self._size, spot.height / LINE_HEIGHT, pitch / ASCENT)), 2)
        baseline, room = spot.middle[1] + 0.8 * size, (pitch - 2 * EDGE_MM, spot.height - 2 * EDGE_MM)

        def excess(ink: Spot) -> float:
            return max(ink.width / max(room[0], EDGE_MM), ink.height / room[1])

        for index, character in enumerate(characters):
            if character != " ":
                block = self._within(character, size, seed + 1000 * index, excess)
                block = _kept_in(spot, block, spot.left + (index + 0.5) * pitch - extent(block).width / 2, baseline)
                inks.append(replace(block.lines[0].ink, xy=block.place.apply(block.lines[0].ink.xy)))
        word = PlacedWord(characters, spot.left, spot.left + pitch * len(characters), False)
        page = self.hand.page(**{**self._ink, "paper": "none", "size_mm": size})
        return Block((Line(characters, Ink.join(inks), baseline, (word,)),), page, Place())

    def _text(self, blank: Blank, spots: Sequence[Spot], text: str, seed: int) -> Written:
        paragraphs = [_PIECE.findall(own) for own in (text.splitlines() if blank.multiline else [text])]
        ruled = blank.kind == "lines"
        size = max(SMALLEST_MM, min(self._size, *(spot.height / (ASCENT if ruled else LINE_HEIGHT) for spot in spots)))
        least, full = min(size, LEGIBLE_MM), size
        while True:
            one = not blank.multiline and size > max(least, ONE_LINE_SHARE * full)
            rows = [_Row(own, own.bottom - LIFT_MM) for own in spots] if ruled else _rows(spots[0], size, one)
            lines = self._wrapped(paragraphs, [_room(row.spot) / size for row in rows], crammed=size == least)
            if lines is not None:
                if not ruled and (len(rows) == 1 or not blank.multiline):
                    drop = spots[0].middle[1] + 0.6 * size - (rows[0].baseline + rows[len(lines) - 1].baseline) / 2
                    rows = [row._replace(baseline=row.baseline + drop) for row in rows]
                if written := self._set(blank, list(zip(rows, lines, strict=False)), round(size, 2), least, seed):
                    return written
            if size == least:
                raise TextError(f"the text does not fit {blank.name!r}, even {least:.1f} mm high; shorten it")
            size = max(least, size * SHRINK)

    def _wrapped(self, paragraphs: list[list[str]], rooms: Sequence[float], crammed: bool) -> list[str] | None:
        """None if it would take more rows. If `crammed`, the last row is left to be judged by its real ink."""
        lines: list[list[str]] = []
        gap = self._writer.ruling.habits.word_gap * self._ink.get("word_spacing", 1)
        for pieces in paragraphs:
            lines, used = [*lines, []], 0.0
            for piece in pieces:
                if len(lines) > len(rooms) or self._width(piece) > HOPELESS * max(rooms):
                    return None
                slack = 1.3 if crammed and len(lines) == len(rooms) else 1
                if lines[-1] and used + self._width(piece) > rooms[len(lines) - 1] * slack:
                    lines, used = [*lines, []], 0.0
                lines[-1].append(piece)
                used += self._width(piece) + gap
        return [" ".join(line) for line in lines] if len(lines) <= len(rooms) else None

    def _set(self, blank: Blank, lines: list[tuple[_Row, str]], size: float, least: float, seed: int) -> Written:
        """Nothing, if a line would have to be too small to fit its row."""
        written = []
        for number, ((spot, baseline), text) in enumerate(lines):
            if not visible(without_markup(text)).strip():
                continue
            is_phrase = not without_phrases(text, self.hand.placeable_phrases).strip()
            wide = extent(self._line(text, size, seed + number)).width / _room(spot)
            if size / wide < (SMALLEST_MM if is_phrase else SQUEEZE * least):
                return ()
            block = self._within(text, size, seed + number, functools.partial(_excess, spot, blank.kind == "lines"))
            spare = spot.width - extent(block).width
            indent = min(INDENT_MM, spare / 2)
            x = spot.left + indent + blank.align * (spare - 2 * indent)
            placed = _moved(block, x, baseline) if blank.kind == "lines" else _kept_in(spot, block, x, baseline)
            written.append((spot.page, placed))
        return tuple(written)


def extent(block: Block) -> Spot:
    """Of its ink, where that lies."""
    xy, reach = block.place.apply(block.lines[0].ink.xy), block.page.pen_width_mm / 2
    return Spot(0, *(xy.min(0) - reach).tolist(), *(xy.max(0) + reach).tolist())


def _rows(spot: Spot, size: float, one: bool) -> list[_Row]:
    count = 1 if one else 1 + max(0, int((spot.height - 2 * EDGE_MM - LINE_HEIGHT * size) / (PITCH * size)))
    spare = spot.height - (LINE_HEIGHT + (count - 1) * PITCH) * size
    return [_Row(spot, spot.top + min(spare / 2, INDENT_MM) + (ASCENT + n * PITCH) * size) for n in range(count)]


def _room(spot: Spot) -> float:
    return spot.width - 2 * min(INDENT_MM, spot.width / 20)


def _excess(spot: Spot, ruled: bool, ink: Spot) -> float:
    tall = -ink.top / (TALL_ON_LINE * spot.height) if ruled else ink.height / (spot.height - 2 * EDGE_MM)
    return max(ink.width / _room(spot), tall)


def _moved(block: Block, x: float, y: float) -> Block:
    return replace(block, place=block.place.within(Place(x, y)))


def _kept_in(spot: Spot, block: Block, x: float, baseline: float) -> Block:
    ink = extent(block)
    return _moved(block, x, min(max(baseline, spot.top + EDGE_MM - ink.top), spot.bottom - EDGE_MM - ink.bottom))
