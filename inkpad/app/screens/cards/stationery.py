"""Choosing a template."""

import time
from functools import partial
from pathlib import Path

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, ON_PAPER, SMALL
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.screens.cards.card import CardScreen
from inkpad.app.screens.cards.card_view import show_card
from inkpad.app.screens.cards.merge import JobsScreen
from inkpad.app.screens.write import editor
from inkpad.app.shell import App, Screen
from inkpad.errors import InkpadError
from inkpad.page.templates import load_template, template_files
from inkpad.workflows.cards.scribe import Card, Scribe

FIRST = ("birthday", "thank-you", "card-quarter", "note-card", "postcard", "gift-tag", "place-card", "letter-ruled")
LEAST_TILE = 200
FRAME_BUDGET_S = 0.03  # Thumbnails arrive over several frames, so the screen opens at once.


class StationeryScreen(Screen):
    def __init__(self, app: App, guests: Path | None = None) -> None:
        super().__init__(app)
        self.title = f"What shall everyone in {guests.name} get?" if guests else "Choose a card"
        self.guests, self.pages, self.examples = guests, Pages(), dict[str, Card | None]()
        self.names = sorted(template_files(), key=lambda name: FIRST.index(name) if name in FIRST else len(FIRST))

    def build(self, ui: Ui, area: Box) -> None:
        app, row, began = self.app, area.cut_bottom(), time.monotonic()
        for cell, name in ui.paged(area, self.names, self.pages, 4, max(area.height / 2 - GAP, LEAST_TILE)):
            face = ui.tile(cell, name, bind(self._choose, name))
            if name not in self.examples:
                if time.monotonic() > began + FRAME_BUDGET_S:
                    ui.again_in(0)
                    continue
                self.examples[name] = self._example(name)
            card = self.examples[name]
            ui.text(face.cut_bottom(26, 6), card.template.title if card else name, SMALL, ON_PAPER, "centre")
            if card:
                show_card(ui, face, card, card.template.panels[0])
        others: list[tuple[str, Action | None]] = [
            ("Just a plain page", partial(editor.new_card, app)),
            ("Cards already made from a list", lambda: app.show(JobsScreen(app))),
        ]
        ui.buttons(row.middle(760), *others)

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)

    def _example(self, name: str) -> Card | None:
        try:
            return Scribe(self.app.hand).example(load_template(name))
        except InkpadError:  # Choosing it says what is wrong.
            return None

    def _choose(self, name: str) -> None:
        self.app.show(screen := CardScreen(self.app, load_template(name)))
        if self.guests:
            screen.open_list(self.guests)
