"""Finds what a page says beside each blank, from the PDF's own text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from inkpad.workflows.filling.blanks import Blank, Spot, around
from inkpad.workflows.filling.pages import Leaf

PHRASE_GAP = 0.9  # Letter heights of white space that end a phrase.
BESIDE_MM, TICK_MM = 75.0, 8.0  # The furthest that a label stands to the left; and to the right, of a tick.
ABOVE_MM, HEADING_MM = 18.0, 4.0  # The furthest above, leaving out other blanks: of any label, and of a column's.
CAPTION_MM = 2.5  # The furthest from its blank.
LONGEST = 200
_LEADER = re.compile(r"[_…☐□○◯❏❑]+|(?:\. ?){3,}|-{3,}|[\r\n\t]")


class Words(NamedTuple):
    text: str
    spot: Spot


def phrases_on(page: Any, leaf: Leaf) -> list[Words]:
    """Of a PDFium page. Dots and underscores that are there to be written on are left out."""
    from pypdfium2 import raw

    found = page.get_textpage()
    count = found.count_chars()
    text = "".join(chr(min(raw.FPDFText_GetUnicode(found, index), 0xD7FF)) for index in range(count))
    text = _LEADER.sub(lambda leader: "\n" * len(leader[0]), text)
    letters = [index for index, own in enumerate(text) if own.isprintable() and not own.isspace()]
    corners = leaf.to_mm(np.reshape([found.get_charbox(index, loose=True) for index in letters], (-1, 2)))
    runs: list[list[tuple[int, Spot]]] = []
    for index, box in zip(letters, np.sort(corners.reshape(-1, 2, 2), axis=1).reshape(-1, 4).tolist(), strict=True):
        spot = Spot(leaf.number, *box)
        before, last = runs[-1][-1] if runs else (0, spot)
        near = last.down(spot) > 0 and -last.across(spot) <= PHRASE_GAP * max(spot.height, last.height)
        if not (runs and near) or "\n" in text[before:index]:
            runs.append([])
        runs[-1].append((index, spot))
    return [Words(text[run[0][0] : run[-1][0] + 1], around(spot for _, spot in run)) for run in runs]


def labelled(blanks: Sequence[Blank], words: Sequence[Words]) -> Iterator[Blank]:
    """`words` are those of the pages that the blanks are on."""
    spots = [spot for blank in blanks for spot in blank.spots]
    words = [own for own in words if any(map(str.isalnum, own.text))]
    for blank in blanks:
        page = _Surroundings(
            [own for own in words if own.spot.page == blank.page], [own for own in spots if own.page == blank.page]
        )
        first = blank.spots[0]
        if blank.kind == "choice":
            beside = [page.of_tick(spot) if spot.page == blank.page else None for spot in blank.spots]
            if len({own.text for own in beside if own}) == len(beside):
                options = (replace(o, label=_tidy(own)) for o, own in zip(blank.options, beside, strict=True))
                blank = replace(blank, options=tuple(options))
            found = page.left_of(around([first, *(own.spot for own in beside[:1] if own)])) or page.above(first)
        elif blank.kind == "tick":
            found = page.of_tick(first)
        else:
            found = page.of_text(blank)
        yield replace(blank, label=_tidy(found), asked=found.spot if found else None)


class _Surroundings(NamedTuple):
    words: Sequence[Words]
    spots: Sequence[Spot]

    def of_text(self, blank: Blank) -> Words | None:
        first = blank.spots[0]
        start = replace(first, bottom=min(first.bottom, first.top + 12))
        caption = self.above(first, CAPTION_MM) if blank.kind != "lines" else None
        left = self.left_of(start)
        if any(_level(own, first) and -HEADING_MM - 2 < own.across(first) < 0.5 for own in self.spots):  # One of a row.
            row, column = self.left_of(start, past_blanks=True), self.above(first, HEADING_MM)
            if row and column and blank.kind == "text" and column.spot.width < first.width:
                return Words(f"{_tidy(row)}, {column.text}", around([row.spot, first]))
            left = left or (None if caption else row)
        if left and not (caption and first.left - left.spot.right > 2 * TICK_MM):
            return left
        return caption or self.below(first) or self.above(first)

    def of_tick(self, spot: Spot) -> Words | None:
        row = [own for own in self.words if _level(own.spot, spot) and own.spot.middle[0] > spot.right]
        right, left = min(row, key=lambda own: own.spot.left, default=None), self.left_of(spot)
        if not right or (gap := right.spot.left - spot.right) > TICK_MM:
            return left or self.above(spot)
        # In "Yes ☐ No ☐" the row ends with a box, and in "☐ Yes ☐ No" with words.
        last = max(own.right for own in self.spots if _level(own, spot) and own.width < 2 * spot.width)
        trailing = any(0 <= own.spot.left - last + 1 < TICK_MM for own in row)
        return left if left and not trailing and spot.left - left.spot.right < gap + TICK_MM else right

    def left_of(self, spot: Spot, *, past_blanks: bool = False) -> Words | None:
        row = [own for own in self.words if _level(own.spot, spot) and own.spot.middle[0] < spot.left]
        near = max(row, key=lambda own: own.spot.right, default=None)
        if not near or spot.left - near.spot.right > BESIDE_MM:
            return None
        between = (own for own in self.spots if _level(own, spot) and near.spot.right < own.middle[0] < spot.left)
        return None if any(between) and not past_blanks else near

    def above(self, spot: Spot, reach: float = ABOVE_MM) -> Words | None:
        over = [own for own in self.words if own.spot.across(spot) > 0 and own.spot.middle[1] < spot.top + 1]
        near = max(over, key=lambda own: (round(own.spot.bottom), -own.spot.left), default=None)
        if not near:
            return None
        gap = replace(spot, top=near.spot.bottom, bottom=spot.top, right=spot.left + min(spot.width, TICK_MM))
        column = (
            own.height for own in self.spots if own.across(gap) > gap.width / 2 and own.down(gap) > own.height / 2
        )
        return near if gap.height - (sum(column) if reach > CAPTION_MM else 0) < reach else None

    def below(self, spot: Spot) -> Words | None:
        under = (own for own in self.words if -1 < own.spot.top - spot.bottom < CAPTION_MM)
        return next((own for own in under if own.spot.across(spot) > own.spot.width / 2), None)


def _level(one: Spot, other: Spot) -> bool:
    return one.down(other) > 0.4 * min(one.height, other.height)


def _tidy(words: Words | None) -> str:
    return " ".join("".join(filter(str.isprintable, words.text)).split()).strip(":*,. ")[:LONGEST] if words else ""
