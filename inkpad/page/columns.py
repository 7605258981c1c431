"""Tab stops. Neighbouring lines with tabs are a table, and each of its columns is as wide as its longest entry."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from inkpad.page.frame import Frame
from inkpad.page.rows import Written
from inkpad.text.tokens import Token

GUTTERS = (3.0, 1.0)  # x-heights between columns: as a rule, and where the table would not fit.
SPARE = 1.06  # Times an entry's width, for a line that is written large.
LAST_STOP = 0.9  # Of the line's length.


def has_column(tokens: Iterable[Token]) -> bool:
    """Whether a line has a tab after its first word."""
    return any(index and "\t" in token.lead for index, token in enumerate(tokens))


def column_starts(paragraphs: Iterable[Sequence[Written]], frame: Frame) -> dict[Token, float]:
    """For the first word of each entry, in x-heights from the margin. Blank paragraphs part one table from the next."""
    starts: dict[Token, float] = {}
    for tabbed, lines in groupby(paragraphs, key=lambda words: has_column(token for token, _ in words)):
        if tabbed:
            starts |= _table(list(lines), frame)
    return starts


def _table(lines: Sequence[Sequence[Written]], frame: Frame) -> dict[Token, float]:
    tabs = [[token.lead.count("\t") for token, _ in line] for line in lines]
    # Two tabs may be an empty cell, or a typist's way past a short entry. A full line of single tabs shows which.
    most = max(map(sum, tabs))
    has_empty_cells = any(sum(own) == most and max(own) == 1 for own in tabs)
    firsts, widths = list[tuple[Token, int]](), [0.0] * (most + 1)
    for line, counts in zip(lines, tabs, strict=True):
        column, width = 0, 0.0
        for index, ((token, word), count) in enumerate(zip(line, counts, strict=True)):
            if count:
                widths[column] = max(widths[column], width)
                column, width = column + (count if has_empty_cells else 1), 0.0
            if count or not index:
                firsts.append((token, column))
            width += word.right - word.left + word.space * frame.page.word_spacing * (width > 0)
        widths[-1] = max(widths[-1], width if column == most else 0)
    gutter = GUTTERS[SPARE * sum(widths) + most * GUTTERS[0] > frame.room - frame.margin]
    stops = list(accumulate((SPARE * width + gutter for width in widths), initial=frame.margin))
    return {token: stops[column] for token, column in firsts if stops[column] < LAST_STOP * frame.room}
