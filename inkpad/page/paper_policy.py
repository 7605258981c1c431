"""Which plain paper to use when nobody has said."""

import locale

from inkpad.page.settings import PAPERS_MM
from inkpad.page.templates import Template

PLAIN_PAPERS = ("a4", "letter")
LETTER_COUNTRIES = ("_US", "_CA", "_MX", "_PH", "_United States", "_Canada")
CUT_ROOM_MM = 10  # A page this much narrower than plain paper can be printed on it and cut out.


def usual_paper() -> str:
    return "letter" if (locale.getlocale()[0] or "").endswith(LETTER_COUNTRIES) else "a4"


def can_be_cut_out(size_mm: tuple[float, float]) -> bool:
    limits = map(min, *(PAPERS_MM[paper] for paper in PLAIN_PAPERS))
    return all(side + CUT_ROOM_MM < limit for side, limit in zip(sorted(size_mm), limits, strict=True))


def on_plain_paper(template: Template, paper: str | None) -> Template:
    """A template for A4 or Letter is as good on the other. One for any other stock is left as it is."""
    return template.changed(paper=paper) if paper and template.design.paper.lower() in PLAIN_PAPERS else template
