"""The first screen."""

import time

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, LARGE, MARGIN, SMALL
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.screens import ease
from inkpad.app.screens.cards.stationery import StationeryScreen
from inkpad.app.screens.dialogs import quit_app
from inkpad.app.screens.filling.starting import choose_form
from inkpad.app.screens.hands import capture
from inkpad.app.screens.hands.catalogue import HandsScreen
from inkpad.app.screens.hands.tablet import TabletScreen
from inkpad.app.screens.my_handwriting import HandScreen
from inkpad.app.screens.my_writing import MyWritingScreen
from inkpad.app.screens.write import editor
from inkpad.app.shell import App, Screen
from inkpad.hand.store import is_demo


class HomeScreen(Screen):
    has_header = False

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.opened = time.monotonic()

    def build(self, ui: Ui, area: Box) -> None:
        app, own = self.app, not is_demo(self.app.hand.name)
        area = area.middle(1160, 660)
        footer = area.cut_bottom(gap=MARGIN)
        tiles = area.cut_bottom(min(230, area.height * 0.55), MARGIN)
        ui.panel(area, ui.theme.paper)
        sample = area.inset(MARGIN, GAP)
        caption = (
            f"Hand in use: {app.hand.name}" if own else "inkpad learns your handwriting, then writes what you type."
        )
        ui.text(sample.cut_bottom(30, 0), caption, SMALL, "#4c505a", "centre")
        ui.hand_sample(
            sample, app.hand, "What shall we write today?" if own else "Always in your own hand", 30, since=self.opened
        )

        writing: list[tuple[str, str, str, Action]] = [
            ("card", "Write a card", "Type it, and print it", lambda: app.show(StationeryScreen(app))),
            ("page", "Write a letter", "A page, or many", lambda: editor.new_letter(app)),
            ("tick", "Fill in a form", "Any PDF or photo", lambda: choose_form(app)),
            ("folder", "My writing", "Kept as you type", lambda: app.show(MyWritingScreen(app))),
        ]
        if own:
            choices = [
                *writing,
                ("pen", "My handwriting", "Add lines, phrases, backups", lambda: app.show(HandScreen(app))),
            ]
        else:
            choices = [
                ("pen", "Bank my handwriting", "Three short lines will do", lambda: capture.new_hand(app)),
                *writing,
            ]
        for cell, (icon, title, note, press) in zip(
            tiles.columns(*[1] * len(choices), gap=MARGIN), choices, strict=True
        ):
            face = ui.tile(cell, title, press, paper=False, chosen=False).middle(cell.width, 170)
            ui.icon(face.cut_top(face.height * 0.38, 4), icon, ui.theme.accent, 46)
            ui.text(face.cut_top(face.height * 0.5, 0), title, LARGE, align="centre", bold=True)
            ui.text(face, note, SMALL, ui.theme.quiet, "centre", top=True)

        others = footer.cut_right(min(380, footer.width * 0.36))
        ease.offer_ease(app, ui, footer)
        ui.buttons(
            others,
            ("Hands", lambda: app.show(HandsScreen(app))),
            ("Tablet", lambda: app.show(TabletScreen(app))),
            ("Quit", lambda: quit_app(app)),
        )

    def unclaimed_switch(self) -> None:
        ease.try_switch(self.app)
