"""Opening a form: afresh, or where the person left it."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from inkpad.app.screens.dialogs import Question
from inkpad.app.screens.file_browser import Browser
from inkpad.app.screens.filling.answering import FormScreen
from inkpad.app.shell import App
from inkpad.errors import HandError
from inkpad.hand.hand import Hand
from inkpad.storage import pictures
from inkpad.userfiles import kinds
from inkpad.userfiles.documents import text_beside
from inkpad.workflows.cards.scribe import any_seed
from inkpad.workflows.filling import forms, kept


def choose_form(app: App) -> None:
    app.show(Browser(app, "Which form? A PDF, a scan or a photo", partial(open_form, app), pictures.SUFFIXES))


def open_form(app: App, path: Path) -> None:
    def afresh(origin: str) -> None:
        def show(form: forms.Form) -> None:
            app.show(FormScreen(app, kept.KeptForm(form, origin, app.hand.name, any_seed()), app.hand))

        app.work("Finding where to write…", partial(forms.read_form, path), show)

    if not (earlier := kept.begun(origin := kept.fingerprint(path))):
        return afresh(origin)
    answers = ("Carry on", partial(open_kept, app, earlier)), ("Start a new copy", partial(afresh, origin))
    app.show(Question(app, path.stem, "You have written on this form before. Your answers were kept.", *answers))


def open_kept(app: App, path: Path) -> None:
    form, hand = kept.read_kept(path), app.hand
    with contextlib.suppress(HandError):
        hand = Hand.load(form.hand, store=app.store)
    app.show(FormScreen(app, form, hand, path))
    if hand.name != form.hand:
        app.warn(f"The hand “{form.hand}” is not here, so the answers are in “{hand.name}”.")


def fill_or_learn(app: App, path: Path, learn: Callable[[], object]) -> None:
    """A picture with a transcript beside it is handwriting, and a PDF with fields is a form. Of others, it asks."""
    is_pdf, (beside, _) = pictures.is_pdf(kinds.glance(path)), text_beside(path)
    if beside and (
        beside.suffix.lower() == ".txt" or not is_pdf
    ):  # A form often lies beside the document it came from.
        learn()
    elif is_pdf and forms.read_fields_only(path).blanks:
        open_form(app, path)
    else:
        text = f"Is “{path.name}” a form or worksheet to fill in, or is it handwriting for inkpad to learn?"
        answers = ("Fill it in", partial(open_form, app, path)), ("Learn the handwriting", learn)
        app.show(Question(app, "What is this?", text, *answers))
