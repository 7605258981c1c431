"""The hand, size, neatness, pen and paper of a piece of writing."""

from dataclasses import replace
from typing import Any

from inkpad.app.kit.box import Box
from inkpad.app.kit.page_view import PageView
from inkpad.app.kit.theme import MARGIN
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.screens.hands.chooser import ChooseHand
from inkpad.app.screens.write.marking import spacing_row
from inkpad.app.shell import App, Screen
from inkpad.hand.hand import Hand
from inkpad.page.pens import OWN, PENS
from inkpad.storage.autosave import Autosaver
from inkpad.workflows.editor.editor import Editor
from inkpad.workflows.editor.items import Draft

PAPERS: dict[str, dict[str, Any]] = {
    "Card": {"paper": "a6", "landscape": True},
    "Tall card": {"paper": "5x7in", "landscape": False},
    "A5": {"paper": "a5", "landscape": False},
    "A4": {"paper": "a4", "landscape": False},
    "Letter": {"paper": "letter", "landscape": False},
}
COLOURS = {"Blue": "#1b2a57", "Black": "#1a1a1c", "Green": "#1d5a3c", "Red": "#9c1f2b", "Violet": "#53307f"}
ALIGNMENTS = {"Left": "left", "Centred": "centre", "Right": "right"}
SIZES_MM = (1.8, 2.0, 2.2, 2.5, 2.8, 3.1, 3.5, 4.0, 5.0, 6.0, 8.0)
NEATNESS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
LONG_TEXT = 2000  # Characters: about a tenth of a second's writing.


def rewrite(app: App, characters: int, change: Action) -> None:
    """A long text is written off the window's thread."""
    if characters > LONG_TEXT:
        app.work("Writing…", change, lambda _: None)
    else:
        change()


def pens_of(hand: Hand) -> dict[str, str]:
    return {pen.label: name for name, pen in PENS.items() if name != OWN or hand.dynamics.pen}


def colours_of(hand: Hand) -> dict[str, str]:
    return COLOURS | ({"Own ink": hand.dynamics.pen.colour} if hand.dynamics.pen else {})


class LookScreen(Screen):
    title = "Look"

    def __init__(self, app: App, editor: Editor, saver: Autosaver[Draft]) -> None:
        super().__init__(app)
        self.editor, self.saver, self.view = editor, saver, PageView(editor)

    def build(self, ui: Ui, area: Box) -> None:
        draft, page = self.editor.draft, self.editor.manuscript.page
        self.saver.offer(draft)
        controls = area.cut_left(area.width * 0.55, MARGIN)
        rows = iter(controls.middle(controls.width, 630).rows(8, controls.height / 36))
        ui.button(next(rows), f"Hand: {draft.hand.name}", self._choose_hand, name="Hand")
        paper = next((name for name, own in PAPERS.items() if own["paper"] == page.paper), "")
        ui.choices(next(rows), {name: name for name in PAPERS}, paper, lambda name: self._set(**PAPERS[name]))
        own = draft.hand.size_on(page)
        sizes, size = sorted({*SIZES_MM, own}), "My own" if page.size_mm == own else f"{page.size_mm:g} mm"
        ui.stepper(next(rows), "Size", page.size_mm, sizes, lambda mm: self._set(size_mm=mm), size)
        neat = {0.0: "Just as I write", 1.0: "My very best"}.get(draft.neatness, f"{draft.neatness:.0%}")
        ui.stepper(next(rows), "Neatness", draft.neatness, NEATNESS, lambda to: self._restyle(neatness=to), neat)
        spacing_row(ui, next(rows), page, lambda name, to: self._set(**{name: to}))
        ui.choices(next(rows), pens_of(draft.hand), page.pen, self._choose_pen)
        ui.choices(next(rows), colours_of(draft.hand), page.colour, lambda colour: self._set(colour=colour))
        ui.choices(next(rows), ALIGNMENTS, page.align, lambda align: self._set(align=align))
        self.view.draw(ui, area, editable=False)

    def _choose_hand(self) -> None:
        self.app.show(ChooseHand(self.app, lambda hand: self._restyle(hand=hand), self.editor.draft.hand.name))

    def _choose_pen(self, pen: str) -> None:
        own = self.editor.draft.hand.page(size_mm=self.editor.manuscript.page.size_mm)
        self._set(pen=pen, pen_mm=own.pen_mm if pen == OWN else None)

    def _set(self, **settings: Any) -> None:
        self._restyle(page=replace(self.editor.manuscript.page, **settings))

    def _restyle(self, **changes: Any) -> None:
        rewrite(self.app, len(self.editor.text), lambda: self.editor.restyle(**changes))
