"""Controls for underlining, crossing out, a second ink and spacing, which letters and cards share."""

from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import Question
from inkpad.app.shell import App
from inkpad.page.settings import Page
from inkpad.text.buffer import TextBuffer
from inkpad.text.emphasis import emphasise, without_markup
from inkpad.workflows.editor.editor import Editor

SECOND_INKS = {"Red": "firebrick", "Green": "darkgreen", "Blue": "mediumblue", "Black": "black"}
WORD_SPACINGS = (0.5, 0.65, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0)
LETTER_SPACINGS = (0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0)


def marking_row(ui: Ui, box: Box, editor: Editor) -> None:
    """A chosen button takes its mark off again."""
    now = editor.emphasis
    marks: dict[str, tuple[str, object, object]] = {
        "Underline": ("underlined", True, False),
        "Cross out": ("crossed_out", True, False),
        **{f"{name} ink": ("colour", colour, "") for name, colour in SECOND_INKS.items()},
    }
    for cell, (label, (kind, on, off)) in zip(box.columns(*[1] * len(marks)), marks.items(), strict=True):
        chosen = getattr(now, kind) == on
        ui.button(
            cell, label, partial(editor.emphasise, **{kind: off if chosen else on}), "chosen" if chosen else "plain"
        )


def mark_text(app: App, buffer: TextBuffer) -> None:
    """Offer markup for the selection, or for the word at the caret."""
    start, stop = buffer.selection if buffer.selected else buffer.word_at_caret
    words, plain = buffer.text[start:stop], without_markup(buffer.text)
    marked = {"Underline": emphasise(words, underline=True), "Cross out": emphasise(words, cross_out=True)}
    marked |= {name: emphasise(words, colour=colour) for name, colour in SECOND_INKS.items()}
    answers = [(label, partial(buffer.replace, start, stop, text)) for label, text in marked.items()]
    if plain != buffer.text:
        answers.append(("No marks", partial(buffer.replace, 0, len(buffer.text), plain)))
    shown = " ".join(without_markup(words).split())[:80]
    app.show(Question(app, "Mark", f"How shall I mark “{shown}”? To mark more words, select them first.", *answers))


def spacing_row(ui: Ui, box: Box, page: Page, change: Callable[[str, float], object]) -> None:
    """`change` takes the name of a setting of `Page`, and its value."""
    steppers = ("Word gaps", "word_spacing", WORD_SPACINGS), ("Letter gaps", "letter_spacing", LETTER_SPACINGS)
    for cell, (label, name, steps) in zip(box.columns(1, 1), steppers, strict=True):
        value = getattr(page, name)
        ui.stepper(cell, label, value, steps, partial(change, name), f"{value:.0%}")
