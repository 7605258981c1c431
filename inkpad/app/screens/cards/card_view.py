"""What the screens for one card and for a merge share: its picture, and its boxes being typed in."""

from collections.abc import Callable, Mapping

from inkpad.app.advice import explain
from inkpad.app.kit.box import Box
from inkpad.app.kit.field import field
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import PADDING, Ui
from inkpad.app.screens.hands.unwritable import Rewrite, explain_unwritable
from inkpad.app.shell import Screen
from inkpad.errors import InkpadError
from inkpad.hand.hand import Hand
from inkpad.page.templates import Panel
from inkpad.render.raster import Drawn
from inkpad.text.buffer import TextBuffer
from inkpad.text.tokens import without_phrases
from inkpad.workflows.cards.scribe import Card, Scribe
from inkpad.workflows.editor.unwritable import replaced, unwritable

MOST_TABS = 4


def show_card(ui: Ui, box: Box, card: Card, panel: Panel, page: int = 0) -> None:
    drawn = ui.cached(("lines", box.x, box.y), Drawn)
    where = ui.picture(box, (card, panel, page), lambda size: card.picture(size, panel, page, drawn))
    ui.fill(where, ui.theme.edge, line=1)


def show_box(ui: Ui, box: Box, card: Card, name: str, problem: str = "") -> None:
    """The panel that a box is on: of a letter, its last page."""
    if problem:
        ui.panel(strip := box.cut_bottom(min(64, box.height / 2)), ui.theme.bad)
        ui.text(strip.inset(PADDING, 4), problem, SMALL)
    show_card(ui, box, card, card.template.box(name).panel, max(len(card.blocks.get(name, ())), 1) - 1)


def tried(scribe: Scribe, card: Card, name: str, words: Callable[[], str]) -> tuple[Card, str]:
    """The card with as much of one box's new words as can be shown, and what is wrong with them."""
    try:
        if lacking := unwritable(scribe.hand.writer(), text := words()):
            card = scribe.rewrite(card, name, replaced(text, lacking, ""))
        return scribe.rewrite(card, name, text), ""
    except InkpadError as error:
        return card, explain(error)


class BoxesScreen(Screen):
    """Each box has a buffer, and one of them is showing."""

    lacking = ""  # Characters in that one that the hand cannot write.

    def fill_buffers(self, texts: Mapping[str, str]) -> None:
        self.buffers = {name: TextBuffer(text, lines=True) for name, text in texts.items()}
        self.choose(next(iter(texts)))

    @property
    def texts(self) -> dict[str, str]:
        return {name: buffer.text for name, buffer in self.buffers.items()}

    def choose(self, name: str) -> None:
        self.box, self.typing = name, self.buffers[name]

    def explain_unwritable(self, ui: Ui, area: Box, hand: Hand, taught: Rewrite | None = None) -> None:
        buffer = self.buffers[self.box]
        self.lacking = unwritable(hand.writer(), without_phrases(buffer.text, hand.placeable_phrases))
        explain_unwritable(ui, area, self.app, hand, buffer, self.lacking, taught)

    def unless_explained(self, problem: str) -> str:
        return "" if self.lacking else problem

    def type_boxes(self, ui: Ui, area: Box, hint: Callable[[str], str] = str.capitalize) -> None:
        names = list(self.buffers)
        if len(names) > MOST_TABS:
            following = names[(names.index(self.box) + 1) % len(names)]
            ui.button(
                area.cut_top(), f"{self.box} (press for the next)", lambda: self.choose(following), name="Next box"
            )
        elif len(names) > 1:
            ui.choices(area.cut_top(), {name.capitalize(): name for name in names}, self.box, self.choose)
        field(ui, area, self.buffers[self.box], "Words", self.type_in, hint=hint(self.box), marked=self.lacking)
