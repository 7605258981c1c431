"""Cards, letters and envelopes in one call."""

from collections.abc import Mapping
from typing import Any

from inkpad.document import Document
from inkpad.hand.hand import Hand
from inkpad.page.settings import check_range
from inkpad.page.templates import Template, load_template
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.workflows.cards.scribe import MOST_COPIES, Scribe, require_writing


def make_card(
    hand: Hand,
    template: Template | str,
    texts: Mapping[str, str] | str,
    *,
    copies: int = 1,
    faces: bool = False,
    neatness: float = DEFAULT_NEATNESS,
    seed: int | None = None,
    **ink: Any,
) -> Document:
    """Sheets to print, or with `faces` each panel upright. `texts` is by box, and `ink` is as for `Scribe`."""
    check_range("the number of copies", copies, 1, MOST_COPIES)
    scribe, template = Scribe(hand, neatness, ink), load_template(template) if isinstance(template, str) else template
    first = require_writing(scribe.fill(template, texts, seed))
    others = [scribe.fill(template, texts, first.seed + copy) for copy in range(1, copies)]
    return (first.faces if faces else first.document)(*others)
