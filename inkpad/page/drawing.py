"""From rows of words to ink on sheets."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from inkpad.ink.ink import Ink
from inkpad.page.frame import RAGGED_MARGIN, Frame
from inkpad.page.phrases import Phrase, moved
from inkpad.page.poses import Pose, coloured, posed, poses_of
from inkpad.page.rows import Row
from inkpad.page.sheets import Line, Pasted, PlacedWord, Sheet
from inkpad.page.stacking import Place
from inkpad.page.sway import Sway
from inkpad.page.underlining import emphasis_strokes


def draw_sheets(rows: Sequence[tuple[Row, Sway, Place]], frame: Frame) -> list[Sheet]:
    """Those that have ink."""
    page = frame.page
    width = frame.width if page.paper_mm else max(row.width for row, _, _ in rows) + RAGGED_MARGIN
    sheets: dict[int, list[Line]] = {}
    for row, sway, (sheet, baseline) in rows:
        if row.words:
            poses = [pose._replace(y_mm=pose.y_mm + baseline) for pose in poses_of(row, sway, frame, width)]
            sheets.setdefault(sheet, []).append(_line(row, poses, emphasis_strokes(row, poses, sway, frame), baseline))
    (_, right, bottom, left), pen = page.margins_mm, page.pen_width_mm
    paper = page.paper_mm or (
        left + width * page.size_mm + pen + right,
        max(float(line.ink.xy[:, 1].max()) for line in sheets[0]) + pen / 2 + bottom,
    )
    return [Sheet(*paper, tuple(lines)) for lines in sheets.values()]


def _line(row: Row, poses: Sequence[Pose], strokes: Sequence[Ink], baseline_mm: float) -> Line:
    inks = [coloured(word.ink, token.emphasis.colour) for token, word in row.words]
    joined = Ink.join(inks)
    ink = replace(joined, xy=posed(joined.xy, np.repeat(poses, [len(ink.xy) for ink in inks], axis=0)))
    placed, pasted, text = [], [], ""
    for (token, word), pose, stop in zip(row.words, poses, accumulate(len(ink.ends) for ink in inks), strict=True):
        reads = word.name if isinstance(word, Phrase) else token.text
        placed.append(PlacedWord(reads, pose.x_mm, pose.x_mm + word.width * pose.wide_mm, bool(token.lead)))
        text += token.lead + reads
        if isinstance(word, Phrase) and word.clipping and not token.emphasis.colour:
            clipping = moved(word.clipping, pose.tall_mm, pose.x_mm, pose.y_mm)
            pasted.append(Pasted(clipping, range(stop - len(word.ink.ends), stop)))
    return Line(text.strip(), Ink.join([ink, *strokes]) if strokes else ink, baseline_mm, tuple(placed), tuple(pasted))
