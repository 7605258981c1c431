"""Finds where a letter or card is signed, so that those very words can be kept as they were written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from inkpad.ink.ink import Sample
from inkpad.scan.lines.page import ScannedLine, ScannedPage
from inkpad.scan.tracing.words import trace_verbatim

MOST_WORDS, MOST_NAME_WORDS = 7, 3  # In a sign-off's line, and in the name under it.
NAME_REACH = 9.0  # x-heights below a sign-off, within which a short line is the name.
LONGEST_NAME = 40  # Characters of the name that it is offered under.
_OPENINGS = (
    r"((all|with|much|lots|of|my|our|fondest) )*love(?! (your|it|the|that)\b)"
    r"|yours|sincerely|fondly|affectionately"
    r"|((with|all|the|very) )*(best|kind|warm|warmest) (wishes|regards)|all the best|hugs|kisses|god bless|your loving"
    r"|((gros|grosses|mille) )?(bisous|bises|baisers)|je (t.|vous )embrasse|amiti[eé]s|amicalement|affectueusement"
    r"|cordialement|tendrement|bien [aà] (toi|vous)"
    r"|((mit|viele|ganz) )*(liebe|herzliche|freundliche|beste|viele)n? gr[uü](ß|ss)en?"
    r"|alles liebe|in liebe|deine? \w+\W*$"
    r"|(con )?(mucho )?cari[nñ]o|(un (fuerte )?|muchos )?(abrazos?|besos?)|saludos|te quiere|atentamente"
)
_SIGN_OFF = re.compile(rf"\W*({_OPENINGS})(?!\w)", re.IGNORECASE)


def is_sign_off(text: str) -> bool:
    return len(text.split()) <= MOST_WORDS and bool(_SIGN_OFF.match(text))


def find_sign_offs(page: ScannedPage, texts: Sequence[str]) -> Iterator[tuple[int, Sample]]:
    """The number of each line that signs off, and its ink with the name under it. `texts` are of all the lines."""
    named = -1
    for number, text in enumerate(texts):
        if number == named or not is_sign_off(text):
            continue
        below = page.lines[number + 1 : number + 2]
        if below and _just_under(below[0], page.lines[number]):
            if len(texts[number + 1].split()) > MOST_NAME_WORDS:
                continue  # The letter goes on.
            named, text = number + 1, f"{text} {texts[number + 1]}"
        alone = replace(
            page, lines=page.lines[number : max(named, number) + 1], strays=[], clutter=page.clutter[:1, :1] * 0
        )
        yield number, trace_verbatim(alone, " ".join(re.findall(r"[^\W_]+", text))[:LONGEST_NAME].strip())


def _just_under(line: ScannedLine, above: ScannedLine) -> bool:
    track, other = line.reading.track, above.reading.track
    return bool(0 < np.median(track.y) - np.median(other.y) < NAME_REACH * other.x_height)
