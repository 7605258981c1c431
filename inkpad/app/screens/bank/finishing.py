"""The end of banking: a checked backup, and a sheet that tells the family about it."""

from functools import partial
from pathlib import Path

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, MARGIN
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.screens.dialogs import Ask, Question
from inkpad.app.screens.file_browser import Browser, save_somewhere
from inkpad.app.screens.printing.choose_printer import print_document
from inkpad.app.shell import App, Screen
from inkpad.page.artwork import Artwork
from inkpad.storage.files import save_file
from inkpad.workflows.banking.bank import Bank
from inkpad.workflows.banking.family_sheet import family_sheet, save_family_sheet
from inkpad.workflows.banking.wording import SHEET_MESSAGE

WHY = "A second copy keeps it safe. If you have a memory stick, put it in now."
SAME_DISK = "It is on this computer's own disk, so please make another on a memory stick when you can."
PRINT_IT = "Print this sheet, and keep it with your papers. It tells your family where the backup is and how to use it."


def finish(app: App, bank: Bank, lead: str = "") -> None:
    """Ask for a backup unless there is one, then show the sheet."""
    if bank.is_backed_up:
        return show_sheet(app, bank)
    answers = ("Make a backup", partial(back_up, app, bank)), ("Not now", None)
    app.show(Question(app, "Keep it safe", lead + WHY, *answers))


def back_up(app: App, bank: Bank, message: str = SHEET_MESSAGE) -> None:
    def save(folder: Path) -> Bank:
        save_family_sheet(saved := bank.back_up(folder), message)
        return saved

    def chosen(folder: Path) -> None:
        app.work("Saving and checking…", partial(save, folder), lambda saved: show_sheet(app, saved, message))

    app.show(Browser(app, "Where shall the backup go?", chosen))


def show_sheet(app: App, bank: Bank, message: str = SHEET_MESSAGE) -> None:
    def made(content: bytes) -> None:
        (app.swap if isinstance(app.screen, SheetScreen) else app.show)(SheetScreen(app, bank, message, content))

    app.work("Writing the sheet…", partial(family_sheet, bank, message), made)


class SheetScreen(Screen):
    def __init__(self, app: App, bank: Bank, message: str, content: bytes) -> None:
        super().__init__(app)
        self.bank, self.message, self.content = bank, message, content

    def tools(self) -> list[tuple[str, Action | None]]:
        app, question = self.app, "What would you like to say to them? It is written in your hand."
        reword = partial(show_sheet, app, self.bank)
        ask = partial(Ask, app, "Your own words", question, reword, self.message, longest=300, prose=True)
        return [
            ("Change the words", lambda: app.show(ask())),
            ("Another backup", partial(back_up, app, self.bank, self.message)),
            ("Save", partial(save_somewhere, app, "My handwriting for my family", ".pdf", self._save)),
            ("Print the sheet", partial(print_document, app, 1, lambda: self.content)),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        area, sheet = area.middle(1000), Artwork(self.content)
        width, height = ui.cached(self, lambda: sheet.size_mm) or (1, 1)
        page = area.cut_right(area.height * width / height, 2 * MARGIN)
        ui.fill(ui.picture(page, self, lambda size: sheet.rendered(*size, paper=True)), ui.theme.edge, line=1)
        if backup := self.bank.choices.backup:
            path = Path(backup.path)
            saved = f"Your backup is “{path.name}”, in {path.parent.name or path.parent}. I have checked it."
            ui.label(area, "\n\n".join([saved, *[SAME_DISK] * backup.same_disk, PRINT_IT]), BODY + 2)

    def _save(self, path: Path) -> None:
        save_file(path, self.content, overwrite=False)
