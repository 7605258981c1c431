"""What is in the bank, and what is still to write."""

from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, GAP, SMALL
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.screens.bank.finishing import finish
from inkpad.app.screens.bank.questions import FamilyScreen, LanguagesScreen
from inkpad.app.screens.bank.sitting import begin_sitting
from inkpad.app.shell import App, Screen
from inkpad.workflows.banking.bank import Bank, Progress, listed

MOST_SHOWN = 56  # Characters of what is missing.


class BankScreen(Screen):
    title = "Complete my bank"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.bank, self.stale = Bank(app.hand, app.store), False

    def build(self, ui: Ui, area: Box) -> None:
        if self.stale and not self.app.job:
            self.bank, self.stale = Bank(self.app.hand, self.app.store), False
        app, bank, area = self.app, self.bank, area.middle(1130, 600)
        unasked = {"Accents": bank.choices.languages is None, "Family names": bank.choices.family is None}
        to_do = bool(bank.tasks) or any(unasked.values())
        buttons: dict[str, Action | None] = {
            "Write for five minutes": partial(begin_sitting, app, bank) if to_do and not bank.hand.frozen else None,
            "Backup and family sheet": partial(finish, app, bank),
            "Languages": partial(app.show, LanguagesScreen(app, bank, id)),
            "Names": lambda: app.show(FamilyScreen(app, bank, id)),
            "Bring back skipped": bank.unskip if bank.choices.skipped else None,
        }
        row = [(label, action and partial(self._then_look_again, action)) for label, action in buttons.items()]
        ui.buttons(area.cut_bottom(), *row, primary=0 if row[0][1] else 1)
        ui.label(area.cut_top(min(56, area.height / 7), 8), self._summary(to_do), BODY + 1)
        for cell, progress in zip(area.grid(3, 3, min(GAP, area.height / 40)), bank.checklist, strict=True):
            _show_topic(ui, cell, progress, unasked.get(progress.topic, False))

    def _then_look_again(self, action: Action) -> None:
        self.stale = True
        action()

    def _summary(self, to_do: bool) -> str:
        bank, backup = self.bank, self.bank.choices.backup
        safe = (
            "The backup has all of it."
            if bank.is_backed_up
            else "It needs a new backup."
            if backup
            else "It has no backup yet."
        )
        if not to_do:
            return f"Your bank is complete. {safe}"
        if bank.hand.frozen:
            return f"This hand is frozen, so nothing can be added until you unfreeze it. {safe}"
        sittings = f"About {bank.sittings} sittings" if bank.sittings > 1 else "One short sitting"
        return f"{sittings} to go. What matters most comes first, so every one counts. {safe}"


def _show_topic(ui: Ui, cell: Box, progress: Progress, unasked: bool) -> None:
    done, total = not (progress.missing or unasked), len(progress.banked) + len(progress.missing)
    ui.panel(cell, ui.theme.good if done else None)
    face = cell.inset(GAP + 2, min(GAP, cell.height / 14)).middle(cell.width, 100)
    top = face.cut_top(min(30, face.height * 0.42), 0)
    if done:
        ui.icon(top.cut_right(24), "tick", ui.theme.text)
    elif total:
        ui.label(top.cut_right(72, 4), f"{len(progress.banked)} of {total}", SMALL, "right", quiet=True)
    ui.label(top, progress.topic, BODY + 1)
    if progress.missing:
        names = progress.missing
        shown = next(n for n in range(len(names), 0, -1) if n == 1 or len(listed(names[:n])) <= MOST_SHOWN)
        words = f"To write: {listed(names[:shown])}" + f" and {len(names) - shown} more" * (shown < len(names))
    elif unasked:
        words = "I will ask you about these."
    elif progress.skipped:
        words = f"Done. You skipped {len(progress.skipped)}."
    else:
        words = "All safely in." if total else "None is needed."
    ui.label(face, words, SMALL, quiet=True)
