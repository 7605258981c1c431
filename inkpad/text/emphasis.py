"""How a text asks for underlining, crossing out or another ink: `[[underline, ink red: these words]]`.

Only these exact openings are markup, and only once they are closed. All other text is written as it stands.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from inkpad.errors import SettingError
from inkpad.text.mentions import MENTION

_KIND = r"(?:underline|cross out|ink #?[a-z0-9]{3,24})"
_MARKUP = re.compile(
    rf"(?P<escape>\\)?\[\[(?P<kinds>{_KIND}(?:, ?{_KIND}){{0,2}}): ?(?!\s*\]\])"
    rf"|{MENTION.pattern}|(?P<close>\]\](?=(?:\]\]){{0,8}}(?!\])))",  # In "]]]", the first is text.
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Emphasis:
    underlined: bool = False
    crossed_out: bool = False
    colour: str = ""  # Empty for the page's own ink.


PLAIN = Emphasis()
Run = tuple[str, Emphasis]


def runs_of(text: str, outer: Emphasis = PLAIN) -> list[Run]:
    """The text without its markup, in stretches of one emphasis."""
    found, opened, paired = list(_MARKUP.finditer(text)), list[re.Match[str]](), set[re.Match[str]]()
    for mark in found:
        if mark["kinds"]:
            opened.append(mark)
        elif mark["close"] and opened:
            paired |= {opened.pop(), mark}
    runs, done = list[Run](), 0
    within = [(outer, False)]  # The emphasis inside each open bracket, and whether the bracket is to be written.
    for mark in filter(paired.__contains__, found):
        emphasis = within[-1][0]
        if mark["kinds"]:
            within.append((emphasis, True) if mark["escape"] else (_with(emphasis, mark["kinds"]), False))
        written = (within.pop() if mark["close"] else within[-1])[1]
        runs.append((text[done : mark.start()] + mark[0].removeprefix("\\") * written, emphasis))
        done = mark.end()
    return merged([*runs, (text[done:], outer)])


def without_markup(text: str) -> str:
    return "".join(run for run, _ in runs_of(text))


def merged(runs: list[Run]) -> list[Run]:
    """With neighbours of one emphasis joined, and none empty."""
    alike = groupby((run for run in runs if run[0]), key=lambda run: run[1])
    return [("".join(text for text, _ in group), emphasis) for emphasis, group in alike]


def _with(emphasis: Emphasis, kinds: str) -> Emphasis:
    for kind in map(str.strip, kinds.lower().split(",")):
        if kind == "underline":
            emphasis = replace(emphasis, underlined=True)
        elif kind == "cross out":
            emphasis = replace(emphasis, crossed_out=True)
        else:
            emphasis = replace(emphasis, colour=kind.removeprefix("ink "))
    return emphasis


def emphasise(text: str, *, underline: bool = False, cross_out: bool = False, colour: str = "") -> str:
    """`text` in the markup that underlines it, crosses it out, or writes it in `colour`, a CSS name or #code."""
    kinds = ["underline"] * underline + ["cross out"] * cross_out + [f"ink {colour}"] * bool(colour)
    if not kinds or not text.strip():
        return text
    if not _MARKUP.fullmatch(opening := f"[[{', '.join(kinds)}: "):
        raise SettingError(f"unknown colour {colour!r}; use a name like navy, or a code like #1b2a57")
    return f"{opening}{text}]]"
