"""Typing where every press is dear: spaces round punctuation come by themselves, and an undo takes back one press."""

import re

from inkpad.text.buffer import TextBuffer

HUGGING = ".,!?:;)'"  # No space comes before these, and one comes after all but the last.
_NOT_PROSE = re.compile(r"(\d|@\S*|www\S*|:/\S*)\Z")  # Times, sums and addresses have signs inside them.
_LONE_I = re.compile(r"(?<![^\s\"(])i\Z")
LOOK_BACK = 100


def type_key(buffer: TextBuffer, typed: str) -> None:
    start, stop = buffer.selection
    before = buffer.text[max(0, start - LOOK_BACK) : start]
    if not buffer.prose:
        return buffer.replace(start, stop, typed)
    spaced = before.endswith(" ") and bool(before.strip())
    if typed == " " and spaced and start == stop:
        return None
    if typed in HUGGING + "\n" or (typed == '"' and before.count('"') % 2):
        inside = typed in "'\n" or (typed in ".,:" and _NOT_PROSE.search(before)) or buffer.text[stop : stop + 1] == " "
        start, typed = start - spaced, typed + " " * (not inside)
    if not typed[0].isalnum() and typed[0] != "." and not spaced and _LONE_I.search(before):
        start, typed = start - 1, f"I{typed}"
    buffer.replace(start, stop, typed)


def take_word(buffer: TextBuffer, begun: str, word: str) -> None:
    """Put a word, or a whole message, in place of the letters that were `begun`."""
    if word in HUGGING:
        return type_key(buffer, word)
    start, stop = buffer.selection
    start -= len(begun)
    lead = " " * bool(buffer.text[:start][-1:].strip(' \n"(-/“‘'))  # noqa: RUF001
    buffer.replace(start, stop, lead + word + " " * (buffer.text[stop : stop + 1] != " "))
