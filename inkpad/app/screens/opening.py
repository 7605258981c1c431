"""What becomes of a file that is chosen, or dropped on the window. It is known by its content, and last by its name."""

from functools import partial
from pathlib import Path

from inkpad.app.screens.cards.card import CardScreen, open_card
from inkpad.app.screens.cards.merge import open_job
from inkpad.app.screens.cards.stationery import StationeryScreen
from inkpad.app.screens.filling import starting
from inkpad.app.screens.hands import importing
from inkpad.app.screens.hands.capture import InkScreen
from inkpad.app.screens.hands.catalogue import HandsScreen
from inkpad.app.screens.my_handwriting import HandScreen
from inkpad.app.screens.write import editor
from inkpad.app.shell import App
from inkpad.errors import FileError
from inkpad.ink import reading
from inkpad.page.templates import load_template
from inkpad.storage import pictures
from inkpad.userfiles import documents, kinds, tables
from inkpad.workflows.keeping.kinds import kind_of

OWN_KINDS = {
    "hand": importing.import_hand,
    "draft": editor.open_draft,
    "card": open_card,
    "job": open_job,
    "form": starting.open_kept,
}
ABOUT_HANDS = (HandScreen, HandsScreen, InkScreen)  # A picture that is opened from these is handwriting to learn.


def open_file(app: App, path: Path, *, handwriting: bool = False) -> None:
    if path.is_dir():
        return importing.open_folder(app, path)
    start = kinds.glance(path)
    if own := kind_of(start, path):
        OWN_KINDS[own](app, path)
    elif reading.is_ink(path):
        importing.open_ink(app, path)
    elif tables.is_list(path):
        app.show(StationeryScreen(app, path))
    elif documents.is_text(path):
        editor.open_text(app, path)
    elif pictures.is_picture(path):
        from inkpad.app.screens.review import picture

        learn = partial(importing.open_form, app, path, lambda: picture.open_picture(app, path))
        about_hands = handwriting or any(isinstance(screen, ABOUT_HANDS) for screen in app.screens)
        learn() if about_hands else starting.fill_or_learn(app, path, learn)
    elif path.suffix.lower() == ".toml":
        app.show(CardScreen(app, load_template(path)))
    elif path.suffix.lower() in reading.SUFFIXES:
        importing.open_ink(app, path)  # It says what is wrong with the ink.
    else:
        kind = kinds.kind_of(start)
        step = kind.step or "it takes texts, guest lists, pictures, pen ink and its own files"
        raise FileError(f"inkpad cannot open {path.name}, which is {kind.name}; {step}")
