"""Which plain paper to use when nobody has said."""

import locale

from inkpad.page.settings import PAPERS_MM

LETTER_COUNTRIES = ("_US", "_CA", "_MX", "_PH", "_United States", "_Canada")
CUT_ROOM_MM = 10  # A page this much narrower than plain paper can be printed on it and cut out.


def usual_paper() -> str:
    return "letter" if (locale.getlocale()[0] or "").endswith(LETTER_COUNTRIES) else "a4"


def can_be_cut_out(size_mm: tuple[float, float]) -> bool:
    limits = map(min, PAPERS_MM["a4"], PAPERS_MM["letter"])
    return all(side + CUT_ROOM_MM < limit for side, limit in zip(sorted(size_mm), limits, strict=True))
