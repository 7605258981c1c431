"""Typing in handwriting."""

from functools import partial
from pathlib import Path

import pygame

from inkpad.app.input import editing_keys
from inkpad.app.kit.box import Box
from inkpad.app.kit.page_view import PageView
from inkpad.app.kit.theme import CONTROL, SMALL
from inkpad.app.kit.ui import Action, Ui, bind
from inkpad.app.screens.autosaving import Autosaving
from inkpad.app.screens.copy_and_send import PassingOn
from inkpad.app.screens.dialogs import Question
from inkpad.app.screens.encoding_choice import read_text_then
from inkpad.app.screens.file_browser import save_somewhere
from inkpad.app.screens.hands.missing import offer_missing
from inkpad.app.screens.hands.phrases import PhrasesScreen
from inkpad.app.screens.hands.unwritable import explain_unwritable
from inkpad.app.screens.printing.choose_printer import print_document
from inkpad.app.screens.write.look import PAPERS, LookScreen, rewrite
from inkpad.app.screens.write.marking import marking_row
from inkpad.app.shell import App
from inkpad.hand.hand import Hand
from inkpad.page.paper_policy import usual_paper
from inkpad.storage import files
from inkpad.storage.autosave import Autosaver
from inkpad.text.mentions import mention
from inkpad.userfiles.documents import is_text
from inkpad.userfiles.tables import is_list
from inkpad.workflows.editor import drafts
from inkpad.workflows.editor.editor import Editor
from inkpad.workflows.editor.items import Draft

FORMATS = {"PDF": ".pdf", "Picture": ".png", "JPEG": ".jpg", "Drawing": ".svg", "Draft": drafts.SUFFIX}
NEARBY = 5_000  # Characters each side of the caret that every frame searches for made-up letters.
WHEEL_SHARE = 0.12  # Of the view, for each notch.


def new_card(app: App) -> "EditorScreen":
    return _show(app, Editor.blank(app.hand, app.hand.page(**PAPERS["Card"])), drafts.new_path())


def new_letter(app: App) -> "EditorScreen":
    return _show(app, Editor.blank(app.hand, app.hand.page(paper=usual_paper())), drafts.new_path())


def open_text(app: App, path: Path) -> None:
    read_text_then(app, path, lambda text: new_letter(app).insert(text))


def open_draft(app: App, path: Path) -> None:
    """A draft from elsewhere is left as it is, and changes go to a copy."""
    draft, missing = drafts.read_draft(path, app.store, app.hand)
    for screen in app.screens:
        if isinstance(screen, EditorScreen) and screen.saver.path == path:
            return app.back_to(screen)
    _show(app, Editor(draft), path if path.parent == drafts.folder() else drafts.new_path())
    if missing:
        app.warn(f"The hand “{missing}” is not here, so new words are in “{app.hand.name}”.")
    elif not drafts.has_checksums(path):
        app.say("An earlier inkpad saved this draft, and could not guard it against damage. Please read it over.")


def _show(app: App, editor: Editor, path: Path) -> "EditorScreen":
    app.show(screen := EditorScreen(app, editor, path))
    return screen


class EditorScreen(Autosaving[Draft]):
    def __init__(self, app: App, editor: Editor, path: Path) -> None:
        super().__init__(app)
        self.typing = self.editor = editor
        self.view, self.saver = PageView(editor), Autosaver(path, editor.draft, drafts.pack)
        self.editing = self.marking = False  # Further rows of tools are showing.
        editor.keeps_unwritable = True
        if editor.stood_in_for and not editor.unwritable:  # The hand has learned them since.
            editor.restyle()
        self.passing_on = PassingOn(app, editor.document)

    def tools(self) -> list[tuple[str, Action | None]]:
        editor, written = self.editor, self.editor.manuscript.has_ink
        return [
            ("Undo", editor.undo if editor.can_undo else None),
            ("Redraw word", editor.redraw if written else None),
            ("Edit", lambda: setattr(self, "editing", not self.editing)),
            ("Mark", lambda: setattr(self, "marking", not self.marking)),
            ("Phrase", self._choose_phrase),
            ("Look", lambda: self.app.show(LookScreen(self.app, editor, self.saver))),
            ("Save", self._save if written else None),
            ("Print", self._print if written else None),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        editor = self.editor
        self.keep(ui, area)
        if self.editing:
            ui.buttons(
                area.cut_top(),
                ("Redo", editor.redo if editor.can_redo else None),
                ("Stop selecting" if editor.selecting else "Select from here", self._select),
                ("Select all", editor.select_all),
                ("Cut", bind(editing_keys.cut, editor) if editor.selected else None),
                ("Copy", bind(editing_keys.copy, editor) if editor.selected else None),
                ("Paste", bind(editing_keys.paste, editor)),
            )
        if self.marking:
            marking_row(ui, area.cut_top(), editor)
        lacking = ui.cached(("unwritable", editor.draft), lambda: editor.unwritable)
        explain_unwritable(ui, area, self.app, editor.draft.hand, editor, lacking, lambda to: editor.restyle(hand=to))
        self.passing_on.build(ui, area, editor.manuscript.has_ink and editor.draft)
        side = area.cut_right(CONTROL)
        gutter = area.cut_left(CONTROL)
        self.view.draw(ui, area, marked=lacking)
        nearby = editor.text[max(0, editor.caret - NEARBY) : editor.caret + NEARBY]
        offer_missing(ui, gutter, self.app, editor.draft.hand, nearby, lambda hand: editor.restyle(hand=hand))
        if self.view.scrolls:
            up, down = side.middle(CONTROL, 200).rows(2, 36)
            ui.button(up, "", bind(self.view.scroll, -0.7), icon="up", name="Scroll up", repeats=True)
            ui.button(down, "", bind(self.view.scroll, 0.7), icon="down", name="Scroll down", repeats=True)
            sheets = f"{self.view.sheet_number}/{editor.manuscript.sheet_count}"
            ui.label(side.middle(CONTROL, 30), sheets, SMALL, "centre", quiet=True)

    def shortcut(self, key: int, modifiers: int) -> bool:
        if modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not modifiers & pygame.KMOD_ALT:
            action = {
                pygame.K_r: self.editor.redraw,
                pygame.K_s: self._save,
                pygame.K_p: self._print,
                pygame.K_u: self._underline,
            }.get(key)
        else:
            action = self.editor.redraw if key == pygame.K_F5 else None
        if action:
            self.app.act(action)
        return bool(action)

    def scroll(self, lines: float) -> None:
        self.view.scroll(lines * WHEEL_SHARE)

    def dropped(self, path: Path) -> bool:
        if taken := is_text(path) and not is_list(path):
            read_text_then(self.app, path, self.insert)
        return taken

    def insert(self, text: str) -> None:
        rewrite(self.app, len(text), lambda: self.editor.insert(text))

    def work(self) -> Draft:
        return self.editor.draft

    def _select(self) -> None:
        self.editor.selecting = not self.editor.selecting

    def _underline(self) -> None:
        self.editor.emphasise(underlined=not self.editor.emphasis.underlined)

    def _choose_phrase(self) -> None:
        app, editor = self.app, self.editor

        def place(name: str) -> None:
            editor.restyle(hand=app.hand)  # It may have a new phrase.
            editor.insert(mention(name))

        app.use(Hand.load(editor.draft.hand.name, store=app.store))
        app.show(PhrasesScreen(app, place))

    def _save(self) -> None:
        self.editor.settle()
        draft, document = self.editor.draft, self.editor.document()

        def save(path: Path) -> list[Path]:
            if path.suffix == drafts.SUFFIX:
                files.save_file(path, drafts.pack(draft), overwrite=False)
                return [path]
            return document.save(path, outlines=True)

        title = drafts.title_of(draft.manuscript)
        answers = [(label, partial(save_somewhere, self.app, title, suffix, save)) for label, suffix in FORMATS.items()]
        text = "It is already kept under My writing. What kind of file would you like as well?"
        self.app.show(Question(self.app, "Save a copy", text, *answers))

    def _print(self) -> None:
        self.editor.settle()
        document = self.editor.document()
        print_document(self.app, len(document.sheets), document.pdf)
