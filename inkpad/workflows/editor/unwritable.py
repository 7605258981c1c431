"""Characters that a hand cannot write, as pasted text often has. The words round them are kept."""

from inkpad.errors import TextError
from inkpad.page.writer import Writer
from inkpad.text.spelling import visible

STAND_IN = "="  # It holds the character's place on the screen, and is never printed.
STAND_IN_KEY = 1  # The key of a word whose ink has one.


def unwritable(writer: Writer, text: str) -> str:
    """Each such character once. One that is ASCII is a control code, which nobody means to type."""
    others = "" if text.isascii() else "".join(own for own in dict.fromkeys(visible(text)) if not own.isascii())
    if not others or _can_write(writer, others):
        return ""
    return "".join(own for own in others if not _can_write(writer, own))


def replaced(text: str, characters: str, by: str = STAND_IN) -> str:
    return text.translate(dict.fromkeys(map(ord, characters), by))


def _can_write(writer: Writer, text: str) -> bool:
    try:
        writer.check(text)
    except TextError:
        return False
    return True
