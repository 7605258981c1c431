"""Mixing the present hand with another."""

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL, GAP, MARGIN, ON_PAPER, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import Ask
from inkpad.app.screens.hands.chooser import ChooseHand
from inkpad.app.shell import App, Screen
from inkpad.hand.blending import Blend, By
from inkpad.hand.hand import Hand
from inkpad.hand.store import free_name

EXAMPLE = "Thank you for the lovely flowers.\nThey brighten the whole kitchen!"
SHORT_EXAMPLE = "Thank you for the flowers"
PERCENTAGES = range(0, 101, 5)
WAYS: dict[str, By] = {"Mix the letters": "character", "Mix the general style": "writer"}


class BlendScreen(Screen):
    title = "Blend two hands"

    def __init__(self, app: App, first: Hand, second: Hand) -> None:
        super().__init__(app)
        self.blend, self.percent = Blend([first, second]), 30.0
        self.by: By = "character"

    @property
    def _shares(self) -> tuple[float, float]:
        return 100 - self.percent, self.percent

    def build(self, ui: Ui, area: Box) -> None:
        area, (first, second) = area.middle(1130), self.blend.hands
        row = area.cut_bottom()
        ui.button(row.cut_right(row.width * 0.3, MARGIN), "Save as a new hand", self._ask_name, "primary")
        ui.choices(row, WAYS, self.by, lambda by: setattr(self, "by", by))
        ui.stepper(
            area.cut_bottom(CONTROL, MARGIN),
            "Blend",
            self.percent,
            PERCENTAGES,
            lambda percent: setattr(self, "percent", percent),
            f"{100 - self.percent:.0f}% {first.name}, {self.percent:.0f}% {second.name}",
        )
        if area.height > 280:
            for box, hand in zip(area.cut_top(130).columns(1, 1), (first, second), strict=True):
                ui.panel(box, ui.theme.paper)
                ui.text(box.cut_top(36, 0).inset(MARGIN, 0), hand.name, SMALL, ON_PAPER)
                ui.hand_sample(box.inset(MARGIN, GAP), hand, SHORT_EXAMPLE, 16)
        mixed = ui.cached((self, self.percent, self.by), lambda: self.blend.preview(self._shares, self.by))
        ui.panel(area, ui.theme.paper)
        ui.hand_sample(area.inset(MARGIN, GAP), mixed, EXAMPLE, 26)

    def _ask_name(self) -> None:
        question = "What shall we call it? Both hands stay as they are."
        self.app.show(Ask(self.app, "A new hand", question, self._save, free_name(self.app.store, "My blend")))

    def _save(self, name: str) -> None:
        store, shares, by = self.app.store, self._shares, self.by
        name = store.require_free(name)
        self.app.work("Blending…", lambda: self.blend.save(name, shares, by, store=store), self._saved)

    def _saved(self, hand: Hand) -> None:
        self.app.use(hand)
        self.app.drop(self)
        self.app.say(f"Saved “{hand.name}”, and it is now the hand in use.")


def blend_hands(app: App) -> None:
    first = app.hand
    app.show(ChooseHand(app, lambda second: app.show(BlendScreen(app, first, second)), title="Blend with which hand?"))
