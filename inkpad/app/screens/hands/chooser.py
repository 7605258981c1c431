"""Choosing a hand."""

from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import ON_PAPER, SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.shell import App, Screen
from inkpad.errors import InkpadError
from inkpad.hand.hand import Hand
from inkpad.hand.store import DEMO_PREFIX, is_demo


class ChooseHand(Screen):
    """It closes before `chosen` runs."""

    def __init__(
        self, app: App, chosen: Callable[[Hand], object], present: str = "", title: str = "Whose hand?"
    ) -> None:
        super().__init__(app)
        self.chosen, self.present, self.title, self.pages = chosen, present, title, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        store = self.app.store
        names = ui.cached(("hands", self), lambda: store.names() + store.demo_names())
        for cell, name in ui.paged(area, names, self.pages, 3, 130):
            face = ui.tile(cell, name, bind(self._choose, name), chosen=name == self.present)
            label = f"Demo: {name.removeprefix(DEMO_PREFIX)}" if is_demo(name) else name
            ui.text(face.cut_top(24, 4), label, SMALL, ON_PAPER, bold=not is_demo(name))
            if hand := ui.cached(("hand", name), partial(self._load, name)):
                ui.hand_sample(face, hand, "With all my love", 16)
            else:
                ui.text(face, "It cannot be opened. Press it to see why.", SMALL, ON_PAPER)

    def _load(self, name: str) -> Hand | None:
        try:
            return Hand.load(name, store=self.app.store)
        except InkpadError:
            return None

    def _choose(self, name: str) -> None:
        hand = Hand.load(name, store=self.app.store)
        self.app.back()
        self.chosen(hand)
