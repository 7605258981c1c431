"""Turns what is missing into things to write, one after another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from inkpad.workflows.banking import wording
from inkpad.workflows.banking.wants import Topic, Want, clear_accent

SITTING_S = 300
LONGEST_LINE = 30  # Characters. A tired hand manages several short lines better than one long one.
TASK_S, CHARACTER_S, PHRASE_S = 15, 1.5, 20  # To read and save any task, and to write slowly. They are estimates.


@dataclass(frozen=True)
class Task:
    """A line is learned from, a character is taught by itself, and a phrase is kept whole."""

    way: Literal["line", "character", "phrase"]
    text: str  # What the ink is labelled.
    wants: tuple[Want, ...]

    @property
    def topic(self) -> Topic:
        return self.wants[0].topic

    @property
    def seconds(self) -> float:
        return TASK_S + (PHRASE_S if self.way == "phrase" else CHARACTER_S * len(self.text))

    @property
    def prompt(self) -> str:
        if self.way == "line":
            return self.text
        if self.text in wording.DOODLES:
            return f"Draw your {wording.DOODLES[self.text]}"
        if self.text in wording.SIGN_NAMES:
            return f"Write one {wording.SIGN_NAMES[self.text]}"
        return wording.PHRASES.get(self.text, (f"Write “{self.text}”",))[0]

    @property
    def advice(self) -> str:
        if self.way == "phrase":
            return wording.PHRASES.get(self.text, ("", wording.KEPT_WHOLE))[1]
        return wording.ALONE if self.way == "character" else wording.ABOUT_LINES[self.topic]


def tasks(missing: Sequence[Want]) -> Iterator[Task]:
    """In the order of `missing`."""
    while missing:
        first = missing[0]
        if first.words:
            task = _line([want for want in missing if want.words and want.worth == first.worth])
        else:
            task = Task("phrase" if first.is_phrase else "character", first.name, (first,))
        yield task
        missing = [want for want in missing if want not in task.wants]


def _line(wanted: Sequence[Want]) -> Task:
    line, supplied = "", list[Want]()
    for want in wanted:
        if want in supplied:
            continue
        if line and len(f"{line} {want.words[0]}") > LONGEST_LINE:
            break
        line = f"{line} {want.words[0]}".strip()
        supplied += [own for own in wanted if own not in supplied and (own is want or _is_in(own, line))]
    return Task("line", line, tuple(supplied))


def _is_in(want: Want, line: str) -> bool:
    if want.topic == "Accents":
        return clear_accent(want.name) in map(clear_accent, line)
    return want.name in (line if len(want.name) == 1 else line.split())
