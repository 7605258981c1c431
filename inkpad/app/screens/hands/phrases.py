"""Sign-offs and phrases that are kept just as they were written."""

from collections.abc import Callable

from inkpad.app.kit import handwriting
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import ON_PAPER, SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.screens.dialogs import Ask, confirm
from inkpad.app.screens.hands.capture import InkScreen, change_hand
from inkpad.app.shell import App, Screen
from inkpad.hand.store import is_demo

ADVICE = "Keep the way you sign a card, such as “Love you, Gran”, rather than the signature that you give a bank."


class PhrasesScreen(Screen):
    """Those of the present hand. With `place`, pressing one chooses it; without, it offers to delete it."""

    title = "Sign-offs and phrases"

    def __init__(self, app: App, place: Callable[[str], object] | None = None) -> None:
        super().__init__(app)
        self.place, self.pages = place, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        hand, row = self.app.hand, area.cut_bottom()
        words = "Press one to put it in your text." if self.place else "Press one to delete it."
        ui.label(area.cut_top(40), words if hand.phrases else ADVICE, quiet=True)
        for cell, phrase in ui.paged(area, hand.phrases, self.pages, 3, 150):
            face = ui.tile(cell, f"Phrase {phrase.text}", bind(self._choose, phrase.text))
            ui.text(face.cut_top(24, 4), phrase.text, SMALL, ON_PAPER)
            handwriting.show_sample(ui, face, phrase)
        changeable = not (hand.frozen or is_demo(hand.name))
        ui.button(
            row.middle(320),
            "Write a new one",
            lambda: self.app.show(NewPhraseScreen(self.app)),
            "primary",
            enabled=changeable,
        )

    def _choose(self, name: str) -> None:
        if self.place:
            self.app.back()
            self.place(name)
            return

        def forget() -> None:
            change_hand(self.app, lambda hand: hand.forget_phrase(name))

        confirm(self.app, "Delete this phrase?", f"“{name}” will go to the bin, under My writing.", "Delete it", forget)


class NewPhraseScreen(InkScreen):
    title = "A new sign-off or phrase"

    def __init__(self, app: App) -> None:
        super().__init__(app, rows=1, width=36)

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(area.width, 500)
        self.ask(ui, area, "Write it just as you want it kept", ("Keep it", None if self.paper.empty else self._name))
        ui.label(area.inset(24, 0), ADVICE, quiet=True)

    def _name(self) -> None:
        suggested = f"Sign-off {len(self.app.hand.phrases) + 1}"
        self.app.show(Ask(self.app, self.title, "What does it say?", self._keep, suggested, prose=True))

    def _keep(self, text: str) -> None:
        self.app.use(self.app.hand.keep_phrase(self.paper.sample(text)))
        self.app.drop(self)
