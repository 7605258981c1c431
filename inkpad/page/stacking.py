"""Stacks rows down the sheets. A row's place depends on the row above, and not on its own ordinary letters.

So finished writing and the editor agree, and typing a tall letter does not move the words before it.
"""

import math
from collections.abc import Iterable, Iterator

from inkpad.errors import SettingError
from inkpad.page.settings import Page
from inkpad.page.writer import Ruling

# In x-heights.
LEADING = 0.35  # Between one row's descenders and the next one's ascenders. Squeezed rows give up no more than this.
OVERREACH = 0.7  # A row makes room only for ink, such as a signature, that is taller than usual by more than this.
MOST_SHEETS = 2000

Reach = tuple[float, float]  # How far a row's ink goes above its baseline, and below, in x-heights.
Place = tuple[int, float]  # A row's sheet, and its baseline in mm on that sheet.


def pitch_mm(ruling: Ruling, page: Page) -> float:
    return page.rule_mm or (ruling.ascent + ruling.descent + LEADING) * page.size_mm * page.line_spacing


def stack(
    rows: Iterable[Reach], ruling: Ruling, page: Page, after: tuple[Place, Reach] | None = None
) -> Iterator[Place]:
    """From the top of the first sheet, or `after` a row that has its place."""
    size, (top, _, bottom, _), pitch = page.size_mm, page.margins_mm, pitch_mm(ruling, page)
    pen = page.pen_width_mm
    lowest = page.paper_mm[1] - bottom - pen / 2 if page.paper_mm else 1e12
    (sheet, baseline), (_, hanging) = after or ((-1, math.inf), (0, 0))
    for rise, fall in rows:
        if (rise + fall) * size + pen / 2 > lowest - top:
            raise SettingError("a line is taller than the page; use smaller writing or margins, or larger paper")
        above, below = max(ruling.ascent, rise - OVERREACH), max(ruling.descent, fall - OVERREACH)
        baseline += page.rule_mm or max(pitch, (hanging + above) * size)
        if baseline + (below + ruling.headroom) * size > lowest:
            first = top + (page.rule_mm or (above + ruling.headroom) * size + pen / 2)
            sheet, baseline = sheet + 1, min(first, lowest - fall * size)
            if sheet == MOST_SHEETS:
                raise SettingError(f"the text needs more than {MOST_SHEETS:,} pages; split it, or write smaller")
        hanging = fall
        yield sheet, baseline
