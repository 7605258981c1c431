"""Hands from files: an exported hand, or ink to learn from."""

import contextlib
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from inkpad.app.screens.dialogs import Ask, Question
from inkpad.app.screens.file_browser import Browser
from inkpad.app.screens.hands.capture import stranger_question
from inkpad.app.screens.shoebox.learning import learn
from inkpad.app.screens.shoebox.piles import PilesScreen
from inkpad.app.screens.shoebox.reading import ReadingScreen
from inkpad.app.shell import App
from inkpad.errors import InkpadError, UnlabelledError
from inkpad.hand import store
from inkpad.hand.hand import Hand
from inkpad.hand.notes import read_note
from inkpad.hand.shoebox.finds import Find, pen_lines
from inkpad.hand.shoebox.sorting import Shoebox, sort_finds
from inkpad.ink import reading
from inkpad.ink.ink import Sample
from inkpad.runtime.models import current_models
from inkpad.scan.traced import TracedLine
from inkpad.storage import pictures
from inkpad.userfiles.documents import text_beside

_BACKUP_DATE = re.compile(r" \d{4}-\d\d-\d\d(-\d+)?$")


def choose_hand_file(app: App) -> None:
    app.show(Browser(app, "Which backup or hand file?", app.open_file, [store.SUFFIX]))


def choose_ink(app: App) -> None:
    suffixes = (*pictures.SUFFIXES, *reading.SUFFIXES)
    app.show(Browser(app, "Which picture, ink file or folder?", app.learn_from, suffixes, "Read them all"))


def open_folder(app: App, folder: Path) -> None:
    app.show(ReadingScreen(app, folder))


def import_hand(app: App, path: Path) -> None:
    """It never replaces a hand."""
    name = store.free_name(app.store, _BACKUP_DATE.sub("", path.stem))

    def done(hand: Hand) -> None:
        app.use(hand)
        app.say(f"“{hand.name}” is here, and is the hand that you now write in.")

    app.work("Reading the hand…", lambda: Hand.import_file(path, name, store=app.store), done)


def open_ink(app: App, path: Path) -> None:
    def read(text: str | None) -> list[Sample]:
        labelled = all(sample.text for sample in reading.read_samples(path))
        return read_note(path, None if labelled else text, current_models())

    _read_with_text(app, path, read, lambda samples: enrol(app, [Find.of(path.name, pen_lines(samples))]))


def open_form(app: App, path: Path, otherwise: Callable[[], object]) -> None:
    """A picture with one letter to a box has no lines to look over. Any other picture goes to `otherwise`."""
    from inkpad.scan.forms import read_forms

    def done(samples: list[Sample]) -> None:
        if samples:
            return enrol(app, [Find.of(path.name, [TracedLine(sample) for sample in samples])])
        otherwise()

    _read_with_text(app, path, lambda text: read_forms(path, text, current_models()), done)


def _read_with_text(
    app: App, path: Path, read: Callable[[str | None], list[Sample]], then: Callable[[list[Sample]], object]
) -> None:
    """With the text file of the same name, or else with no text, or else with what the person says that it reads."""

    def unasked() -> list[Sample] | None:
        with contextlib.suppress(InkpadError):
            if text := text_beside(path)[1]:
                return read(text)
        with contextlib.suppress(UnlabelledError):
            return read(None)
        return None

    def answer(text: str) -> None:
        app.work("Finding the words…", lambda: read(text), then)

    def done(samples: list[Sample] | None) -> None:
        if samples is not None:
            then(samples)
        else:
            app.show(Ask(app, "This ink has no text", "What does it say?", answer, longest=1000, prose=True))

    app.work("Reading the ink…", unasked, done)


def enrol(app: App, finds: list[Find], then: Callable[[], object] = lambda: None) -> None:
    """Ask whose the writing is, add it, and call `then` if that worked."""

    def sorted_out(box: Shoebox) -> None:
        if box.piles[1:]:
            app.show(PilesScreen(app, box, then))
        else:
            _ask_whose(app, box, then)

    app.work("Looking at the writing…", lambda: sort_finds(finds), sorted_out)


def _ask_whose(app: App, box: Shoebox, then: Callable[[], object]) -> None:
    def add_to(name: str) -> None:
        learn(app, name, box.piles[0], then)

    def add_if_theirs() -> None:
        add = partial(add_to, present)
        question = stranger_question(app, app.hand, add)
        app.work(
            "Reading…",
            partial(Hand.piles_for, present, box, store=app.store),
            lambda own: add() if own else app.show(question),
        )

    def add_new() -> None:
        question, name = "What shall we call this handwriting?", store.free_name(app.store, "My hand")
        app.show(Ask(app, "A new hand", question, lambda name: add_to(app.store.require_free(name)), name))

    if store.is_demo(present := app.hand.name) or app.hand.frozen:
        return add_new()
    answers = (
        ("A new hand", add_new),
        (f"Add to “{present}”", add_if_theirs),
    )
    app.show(Question(app, "Whose writing is it?", "Shall it begin a new hand, or join the one in use?", *answers))
