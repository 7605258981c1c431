"""A box of typed text."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.signs import show_sign
from inkpad.app.kit.theme import BODY, CONTROL, RADIUS
from inkpad.app.kit.ui import PADDING, Ui
from inkpad.text.buffer import TextBuffer

LINE_HEIGHT = 1.35
ROOM_FOR_SIGN = "\u2003"  # An em space.


def field(
    ui: Ui,
    box: Box,
    buffer: TextBuffer,
    name: str,
    choose: Callable[[TextBuffer], object],
    *,
    hint: str = "",
    size: float = BODY,
    hidden: bool = False,
    marked: str = "",
) -> None:
    """`choose` makes it the screen's `typing`: pass `screen.type_in`. It scrolls to keep the caret in view.

    `marked` characters stand out.
    """
    theme, active = ui.theme, ui.typing is buffer
    if ui.dwelling and not active:  # Looking at the words does nothing.
        box = box.inset(0)
        ui.button(box.cut_right(CONTROL + 8, 6), "", lambda: choose(buffer), icon="pen", name=f"Type in {name}")
    ui.panel(box)
    if active:
        ui.fill(box, theme.accent, RADIUS, 2)
    pitch = size * LINE_HEIGHT
    inner = box.inset(PADDING, 8) if buffer.lines else box.inset(PADDING, 0).middle(box.width, pitch)
    text = "•" * len(buffer.text) if hidden else buffer.text.translate(dict.fromkeys(map(ord, marked), ROOM_FOR_SIGN))
    spans = ui.cached(("lines", text, inner.width, size), lambda: _lines(ui, text, inner.width, size, buffer.lines))
    row = max(index for index, (start, _) in enumerate(spans) if start <= buffer.caret)
    caret_x = ui.text_width(text[spans[row][0] : buffer.caret], size)
    room = max(1, int(inner.height / pitch + 0.01))
    first, left = max(0, row - room + 1), inner.x - max(0, caret_x - inner.width)

    with ui.clipped(inner.inset(-2)):
        if not text:
            ui.text(Box(inner.x + 4, inner.y, inner.width, pitch), ui.worded(hint), size, theme.quiet)
        for index, (start, stop) in enumerate(spans[first : first + room]):
            y, (low, high) = inner.y + index * pitch, (max(start, min(end, stop)) for end in buffer.selection)
            if active and low < high:
                x, width = ui.text_width(text[start:low], size), ui.text_width(text[low:high], size)
                ui.fill(Box(left + x, y, width, pitch), theme.tint)
            ui.text(Box(left, y, ui.text_width(text[start:stop], size) + size, pitch), text[start:stop], size)
            for at in (at for at in range(start, stop) if marked and buffer.text[at] in marked):
                x, width = left + ui.text_width(text[start:at], size), ui.text_width(ROOM_FOR_SIGN, size)
                show_sign(ui, Box(x, y, width, pitch), buffer.text[at])
        if active:
            ui.caret = Box(left + caret_x, inner.y + (row - first) * pitch + 2, 2, pitch - 4)
            ui.fill(ui.caret, theme.accent)

    def point(x: float, y: float, dragging: bool) -> None:
        choose(buffer)
        start, stop = spans[max(0, min(first + int((y - inner.y) // pitch), len(spans) - 1))]
        places = range(start, stop + 1)
        buffer.place(min(places, key=lambda at: abs(left + ui.text_width(text[start:at], size) - x)), select=dragging)

    target = ui.target(box, name, lambda: choose(buffer))
    target.point, target.typing, target.secret = point, buffer, hidden


def _lines(ui: Ui, text: str, width: float, size: float, wraps: bool) -> list[tuple[int, int]]:
    """Where each shown line starts and stops."""
    spans, start = [], 0
    for paragraph in text.split("\n"):
        stop, at = start + len(paragraph), start
        for word in paragraph.split(" ") if wraps else ():
            if at > start and ui.text_width(text[start : at + len(word)], size) > width:
                spans.append((start, at - 1))
                start = at
            at += len(word) + 1
        spans.append((start, stop))
        start = stop + 1
    return spans
