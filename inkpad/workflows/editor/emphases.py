"""The emphasis of an editor's text. It is kept with the words, so the text itself holds no markup."""

from collections.abc import Sequence

from inkpad.text.emphasis import PLAIN, Emphasis, Run, merged
from inkpad.workflows.editor.manuscript import Item

Spans = Sequence[tuple[int, Item]]  # Items, each with the place in the text at which it starts.


def runs_between(spans: Spans, start: int, stop: int) -> list[Run]:
    return merged([(item.text[max(start - at, 0) : max(stop - at, 0)], item.token.emphasis) for at, item in spans])


def inherited(spans: Spans, start: int, stop: int, typed: str) -> Emphasis:
    """What is typed in place of this stretch carries on a word's emphasis, and a passage's from within.

    A space at the end of a passage ends it.
    """
    words = [(at + len(item.token.lead), at + len(item.text), item.token.emphasis) for at, item in spans if item.word]
    _, end, before = next((word for word in reversed(words) if word[0] < start), (0, -1, PLAIN))
    begin, _, after = next((word for word in words if word[1] > start), (-1, 0, PLAIN))
    if start < stop or before == after:
        return after
    if end == start and not typed[:1].isspace():
        return before
    return after if begin == start and not typed[-1:].isspace() else PLAIN
