"""Stacks rows down the sheets. A row's place depends on the row above, and not on its own ordinary letters.

So finished writing and the editor agree, and typing a tall letter does not move the words before it.
"""

import math
from collections.abc import Iterable, Iterator

from inkpad.errors import SettingError
from inkpad.page.frame import INTERLOCK, Frame

OVERREACH = 0.7  # x-heights. A row makes room only for ink, such as a signature, that is this much taller than usual.
MOST_SHEETS = 2000

Reach = tuple[float, float]  # How far a row's ink goes above its baseline, and below, in x-heights.
Place = tuple[int, float]  # A row's sheet, and the baseline that it strays about, in mm on that sheet.


def stack(rows: Iterable[Reach], frame: Frame, after: tuple[Place, Reach] | None = None) -> Iterator[Place]:
    """From the top of the first sheet, or `after` a row that has its place."""
    ruling, page, pitch, headroom = frame.ruling, frame.page, frame.pitch_mm, frame.headroom
    size, (top, _, bottom, _), pen = page.size_mm, page.margins_mm, page.pen_width_mm
    lowest = page.paper_mm[1] - bottom - pen / 2 if page.paper_mm else 1e12
    (sheet, baseline), (_, hanging) = after or ((-1, math.inf), (0, 0))
    # A writer whose own lines interlock may go on doing so.
    give = max(0, frame.clear_pitch + INTERLOCK * bool(frame.habits.pitch) - frame.own_pitch)
    # Squeezed rows have no leading to take up their wander, or a letter a little taller than usual.
    sway = (2 * ruling.drift + OVERREACH / 4) * (page.line_spacing < 1)
    for rise, fall in rows:
        if (rise + fall) * size + pen / 2 > lowest - top:
            raise SettingError("a line is taller than the page; use smaller writing or margins, or larger paper")
        above, below = max(ruling.ascent, rise - OVERREACH), max(ruling.descent, fall - OVERREACH)
        least = hanging + above - min(give, max(0, hanging + ruling.ascent - frame.own_pitch))
        baseline += page.rule_mm or max(pitch, (least + sway) * size)
        if baseline + (below + headroom) * size > lowest:
            first = top + (page.rule_mm or (above + headroom) * size + pen / 2)
            sheet, baseline = sheet + 1, min(first, lowest - fall * size)
            if sheet == MOST_SHEETS:
                raise SettingError(f"the text needs more than {MOST_SHEETS:,} pages; split it, or write smaller")
        hanging = fall
        yield sheet, baseline
