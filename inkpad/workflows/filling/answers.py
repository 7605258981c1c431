"""Matches the names and answers that people type to a form's own."""

import difflib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from inkpad.errors import NoSuchFieldError, TextError
from inkpad.workflows.filling.blanks import NO, YES, Blank

T = TypeVar("T")
TICKED = {YES, "y", "x", "on", "true", "1", "tick", "ticked", "check", "checked", "✓", "✔"}
UNTICKED = {NO, "n", "off", "false", "0"}
MOST_NAMED = 8


def find_blank(blanks: Sequence[Blank], wanted: str) -> Blank:
    """By its name, the last part of that, its tooltip or its label, whatever their case and punctuation."""

    def names(blank: Blank) -> list[str]:
        return [blank.name, re.sub(r"\[\d+\]", "", blank.name).rpartition(".")[2], blank.tooltip, blank.label]

    found = _matching(blanks, wanted, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise NoSuchFieldError(f"{wanted!r} could be any of the fields {_some(own.name for own in found)}")
    known = {_key(name): name for blank in blanks for name in names(blank) if name}
    near = "".join(f" (is it {known[own]!r}?)" for own in difflib.get_close_matches(_key(wanted), known, 1))
    raise NoSuchFieldError(f"the form has no field to fill in called {wanted!r}{near}")


def is_ticked(blank: Blank, answer: str) -> bool:
    said = answer.strip().casefold()
    if said not in TICKED | UNTICKED | {own.value.casefold() for own in blank.options}:
        raise TextError(f"{blank.name!r} is a box to tick, so it takes yes or no, not {answer[:40]!r}")
    return said not in UNTICKED


def chosen(blank: Blank, answer: str) -> int | None:
    """Which of its options is meant. None if it is none of them, and that is allowed."""
    options = blank.options
    found = _matching(range(len(options)), answer, lambda index: [options[index].value, options[index].label])
    if not found and not blank.open_ended:
        raise TextError(f"{blank.name!r} takes one of {_some(map(str, options))}, not {answer[:40]!r}")
    return found[0] if found else None


def _matching(things: Sequence[T], wanted: str, names: Callable[[T], list[str]]) -> list[T]:
    """Earlier names count before later ones, and the first, letter for letter, before all."""
    ranks = {}
    for index, thing in enumerate(things):
        own = names(thing)
        if True in (matches := [own[0] == wanted, *(bool(name) and _key(name) == _key(wanted) for name in own)]):
            ranks[index] = matches.index(True)
    return [things[index] for index, rank in ranks.items() if rank == min(ranks.values())]


def _key(name: str) -> str:
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", name.casefold()) or name.strip()


def _some(names: Iterable[str]) -> str:
    quoted = list(map(repr, names))
    return ", ".join(quoted[:MOST_NAMED]) + f" and {len(quoted) - MOST_NAMED} more" * (len(quoted) > MOST_NAMED)
