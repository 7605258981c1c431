"""Phrases that several commands print."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from inkpad.hand.hand import Hand


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def coverage(hand: Hand) -> str:
    return f"Seen: {hand.seen or 'none'}\nNot seen, so made up in this style: {hand.unseen or 'none'}"


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with the share that is done."""
    from tqdm import tqdm

    with tqdm(desc=doing, total=1.0, bar_format="{l_bar}{bar}| {remaining}", leave=False, disable=None) as bar:
        yield lambda share: bar.update(share - bar.n)
