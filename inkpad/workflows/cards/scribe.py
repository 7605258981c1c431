"""Fills templates in a hand. Nothing here touches the disk until a document is saved."""

import functools
import secrets
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from inkpad.document import Document
from inkpad.errors import TextError
from inkpad.hand.hand import SEED_RANGE, Hand
from inkpad.ink.dynamics import Dynamics
from inkpad.ink.word import Word
from inkpad.page.composing import compose
from inkpad.page.fitting import Fitter
from inkpad.page.imposing import Imposition, Writing, face
from inkpad.page.printed import Block, Printed
from inkpad.page.settings import UNITS_MM, Page
from inkpad.page.sheets import Sheet
from inkpad.page.templates import Box, Panel, Template
from inkpad.page.writer import DEFAULT_NEATNESS, Writer
from inkpad.text.tokens import check_length, tokenise

if TYPE_CHECKING:
    from PIL.Image import Image

    from inkpad.render.raster import Drawn

MOST_COPIES = 500


@dataclass(frozen=True, eq=False)
class Card:
    template: Template
    blocks: Mapping[str, tuple[Block, ...]]  # By box: one for each page, and none if it is empty.
    seed: int
    dynamics: Dynamics

    @property
    def pages(self) -> list[Writing]:
        """One, unless a letter runs on."""
        pages: list[dict[Panel, list[Block]]] = [{} for _ in range(max([1, *map(len, self.blocks.values())]))]
        for name, blocks in self.blocks.items():
            for page, block in zip(pages, blocks, strict=False):
                page.setdefault(self.template.box(name).panel, []).append(block)
        return list(pages)

    def face(self, panel: Panel | None = None, page: int = 0) -> Printed:
        """One panel, upright: by default that of the main box."""
        panel = panel or self.template.boxes[0].panel
        return face(self.template, panel, self.pages[page].get(panel, ()))

    def picture(
        self, most: tuple[int, int], panel: Panel | None = None, page: int = 0, drawn: "Drawn | None" = None
    ) -> "Image":
        """A face in RGB, as large as fits `most` pixels across and down."""
        from inkpad.render.raster import draw

        scale = min(pixels / side for pixels, side in zip(most, self.template.size, strict=True))
        return draw(self.face(panel, page), scale * UNITS_MM["in"], self.dynamics, drawn=drawn).convert("RGB")

    def document(self, *others: "Card") -> Document:
        """The sheets to print, cut and fold, of this card and any others of its template."""
        pages = (page for card in (self, *others) for page in card.pages)
        return Document(tuple(Imposition.of(self.template).sheets(pages)), Page(), self.seed, self.dynamics)

    def faces(self, *others: "Card") -> Document:
        """Each panel as an upright page of its own size, for a screen or a plotter."""
        pages = (page for card in (self, *others) for page in card.pages)
        sheets = (face(self.template, panel, page.get(panel, ())) for page in pages for panel in self.template.panels)
        return Document(tuple(sheets), Page(), self.seed, self.dynamics)


@dataclass(frozen=True, eq=False)
class Scribe:
    """A hand, with the pen that it holds."""

    hand: Hand
    neatness: float = DEFAULT_NEATNESS
    ink: Mapping[str, Any] = field(
        default_factory=dict
    )  # The pen, its colour and width, and spacing, as `Page` has them.

    def __post_init__(self) -> None:
        self.hand.writer(self.neatness)
        self.hand.page(**self.ink)

    def fill(self, template: Template, texts: Mapping[str, str] | str, seed: int | None = None) -> Card:
        """`texts` is by box, or one text for the main box. A box that is not named gets the template's own text."""
        card = Card(template, {}, any_seed(seed), self.hand.dynamics)
        for box, text in texts_by_box(template, texts):
            card = self.rewrite(card, box.name, text)
        return card

    def example(self, template: Template) -> Card:
        return self.fill(template, {box.name: box.example or box.text for box in template.boxes}, 0)

    def rewrite(self, card: Card, name: str, text: str) -> Card:
        """With one box written again. A `TextError` says why a text cannot go in it."""
        check_length(len(text))
        box, blocks = card.template.box(name), tuple[Block, ...]()
        seed = card.seed + zlib.crc32(box.name.encode()) * SEED_RANGE  # The same word differs from box to box.
        if words := len(tokenise(text, self.hand.placeable_phrases)):
            blocks = Fitter(
                functools.partial(self._write, text),
                functools.partial(self.hand.page, **self.ink),
                self._writer.ruling,
                words,
                box,
                card.template.area(box),
            ).fit(seed)
        return replace(card, blocks={**card.blocks, box.name: blocks})

    def _write(self, text: str, seed: int, page: Page) -> list[Sheet]:
        return compose(text, self._writer, page, seed, self.hand.placeable_phrases, self._words(seed))

    @functools.cached_property
    def _writer(self) -> Writer:
        return self.hand.writer(self.neatness, self.hand.page(**self.ink).letter_spacing)

    @functools.cached_property
    def _words(self) -> Callable[[int], dict[int, Word]]:
        """Those of the last few boxes, by seed, so that typing and shrinking make only new words."""
        return functools.lru_cache(8)(lambda seed: {})


def any_seed(seed: int | None = None) -> int:
    return secrets.randbelow(SEED_RANGE) if seed is None else seed % 2**62  # A job stores it in 64 bits.


def texts_by_box(template: Template, texts: Mapping[str, str] | str) -> Iterator[tuple[Box, str]]:
    named = {template.boxes[0].name: texts} if isinstance(texts, str) else texts
    chosen = {template.box(name).name: text for name, text in named.items()}
    return ((box, chosen.get(box.name, box.text)) for box in template.boxes)


def require_writing(card: Card) -> Card:
    if not any(card.blocks.values()):
        raise TextError("there is no text to write")
    return card
