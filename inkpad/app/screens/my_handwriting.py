"""Looking after the present hand."""

from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL, GAP, MARGIN
from inkpad.app.kit.ui import Action, Pages, Ui
from inkpad.app.screens.bank.checklist import BankScreen
from inkpad.app.screens.dialogs import Ask, confirm
from inkpad.app.screens.hands import importing
from inkpad.app.screens.hands.blending import blend_hands
from inkpad.app.screens.hands.capture import CaptureScreen, back_up, change_hand
from inkpad.app.screens.hands.gallery import open_gallery
from inkpad.app.screens.hands.phrases import PhrasesScreen
from inkpad.app.screens.hands.sharing import ShareScreen
from inkpad.app.screens.hands.teaching import teach_character
from inkpad.app.screens.hands.tremor import offer_tremor_choice
from inkpad.app.shell import App, Screen
from inkpad.hand.hand import Hand

NO_TREMOR = "No tremor was found in this hand's ink."


class HandScreen(Screen):
    def build(self, ui: Ui, area: Box) -> None:
        app, hand, area = self.app, self.app.hand, area.middle(1130)
        self.title = hand.name + " (frozen)" * hand.frozen

        def unfrozen(action: Action) -> Action | None:
            return None if hand.frozen else action

        actions = {
            "Complete my bank": lambda: app.show(BankScreen(app)),
            "Write more lines": unfrozen(lambda: app.show(CaptureScreen(app, hand.name))),
            "Letter gallery": unfrozen(lambda: open_gallery(app)) if hand.sessions else None,
            "Sign-offs and phrases": unfrozen(lambda: app.show(PhrasesScreen(app))),
            "Add a picture or ink file": unfrozen(lambda: importing.choose_ink(app)),
            "Teach a character": unfrozen(lambda: teach_character(app)),
            "Blend with another hand": lambda: blend_hands(app),
            "Tremor": unfrozen(lambda: offer_tremor_choice(app, lambda: None, lambda: app.say(NO_TREMOR))),
            "Sessions": lambda: app.show(SessionsScreen(app)),
            "Back up": lambda: back_up(app),
            "Give someone a copy": lambda: app.show(ShareScreen(app)),
            "Unfreeze" if hand.frozen else "Freeze as it is": self._freeze,
            "Rename": lambda: app.show(Ask(app, "Rename", "What shall we call it?", self._rename, hand.name)),
            "Delete": unfrozen(self._confirm_delete),
        }
        columns = 5
        rows = -(-len(actions) // columns)
        cells = area.cut_bottom(min(0.75 * area.height, rows * (CONTROL + 16 + GAP)), MARGIN).grid(columns, rows)
        ui.panel(area, ui.theme.paper)
        ui.hand_sample(area.inset(MARGIN, GAP), hand, "The quick brown fox jumps over the lazy dog.")
        for cell, action in zip(cells, actions.items(), strict=False):
            ui.buttons(cell, action, primary=0 if cell is cells[0] else None)

    def _freeze(self) -> None:
        if self.app.hand.frozen:
            change_hand(self.app, Hand.unfreeze)
        else:
            change_hand(self.app, Hand.freeze, lambda: self.app.say("Nothing can now change or delete this hand."))

    def _rename(self, name: str) -> None:
        self.app.use(self.app.hand.rename(name))

    def _confirm_delete(self) -> None:
        text = f"“{self.app.hand.name}” and all its ink will go to the bin, under My writing."
        confirm(self.app, "Delete this hand?", text, "Delete it", self._delete)

    def _delete(self) -> None:
        Hand.delete(self.app.hand.name, store=self.app.store)
        self.app.use(None)
        self.app.back()


class SessionsScreen(Screen):
    title = "Sessions"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.pages = Pages()

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(900)
        ui.label(
            area.cut_top(40),
            "Turn off a day when you wrote badly. Its ink is kept, and can be turned on again.",
            quiet=True,
        )
        for cell, (number, session) in ui.paged(area, list(enumerate(self.app.hand.sessions, 1))[::-1], self.pages):
            label = f"Session {number}: {session.date:%d %B %Y, %H:%M}, {session.letters:,} letters"
            ui.toggle(cell, label, not session.excluded, partial(self._use, number))

    def _use(self, number: int, on: bool) -> None:
        change_hand(self.app, lambda hand: hand.restore(number) if on else hand.exclude(number))
