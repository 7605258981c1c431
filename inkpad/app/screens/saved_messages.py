"""Messages and names that are a press away from the keyboard."""

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.screens.dialogs import confirm
from inkpad.app.shell import App, Screen
from inkpad.text.assisted_typing import take_word
from inkpad.text.buffer import TextBuffer
from inkpad.workflows import own_words

IF_NONE = "Type something that you often say, or a name. Then come here and save it, and next time it is ready."


class SavedMessagesScreen(Screen):
    title = "Saved messages and names"

    def __init__(self, app: App, buffer: TextBuffer) -> None:
        super().__init__(app)
        self.buffer, self.pages, self.removing = buffer, Pages(), False
        self.messages = own_words.saved_messages()

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(1100)
        tools, typed = area.cut_bottom(CONTROL + 8), self._typed()
        if not self.messages:
            ui.label(area.middle(700), IF_NONE, align="centre", quiet=True)
        for cell, text in ui.paged(area, self.messages, self.pages, 1 + (len(self.messages) > 4), CONTROL + 8):
            shown, press = " ".join(text.split()), bind(self._confirm_removal if self.removing else self._use, text)
            ui.button(cell, shown[:80], press, align="left", icon="cross" * self.removing)
        removing = bind(lambda to: setattr(self, "removing", to), not self.removing) if self.messages else None
        ui.buttons(
            tools,
            ("Save what I typed", self._save if typed and typed not in self.messages else None),
            ("Stop removing" if self.removing else "Remove one", removing),
            ("Forget what was learned", self._confirm_forgetting),
        )

    def _typed(self) -> str:
        return (self.buffer.selected or self.buffer.text).strip()

    def _use(self, text: str) -> None:
        self.app.back()
        take_word(self.buffer, "", text if self.buffer.lines else " ".join(text.split()))

    def _save(self) -> None:
        own_words.save_message(self._typed())
        self.app.back()
        self.app.say("Saved. Press Saved on the keyboard to use it again.")

    def _confirm_removal(self, text: str) -> None:
        def remove() -> None:
            own_words.remove_message(text)
            self.messages, self.removing = own_words.saved_messages(), False

        confirm(self.app, "Remove this?", f"“{text[:300]}”", "Remove it", remove)

    def _confirm_forgetting(self) -> None:
        text = "Words from your earlier cards and letters will not be offered. The cards and letters themselves stay."
        confirm(self.app, "Forget what was learned?", text, "Forget", own_words.forget_learned, "Not now")
