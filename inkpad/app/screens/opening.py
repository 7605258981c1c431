"""What becomes of a file that is chosen, or dropped on the window."""

from pathlib import Path

from inkpad.app.screens.cards import stationery
from inkpad.app.screens.hands import importing
from inkpad.app.screens.write import editor
from inkpad.app.shell import App
from inkpad.errors import FileError
from inkpad.hand import store
from inkpad.ink import reading
from inkpad.storage import pictures
from inkpad.userfiles import documents, tables
from inkpad.workflows.editor import drafts


def open_file(app: App, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == store.SUFFIX:
        importing.import_hand(app, path)
    elif suffix in reading.SUFFIXES or reading.is_ink(path):
        importing.open_ink(app, path)
    elif pictures.is_picture(path):
        from inkpad.app.screens.review import picture

        importing.open_form(app, path, lambda: picture.open_picture(app, path))
    elif suffix == drafts.SUFFIX:
        editor.open_draft(app, path)
    elif documents.is_text(path) and not tables.is_list(path):
        editor.new_letter(app).dropped(path)
    elif suffix in stationery.SUFFIXES or tables.is_list(path):
        stationery.open_file(app, path)
    else:
        raise FileError(f"inkpad cannot open {path.name}; it takes hands, drafts, texts, ink, pictures and guest lists")
