"""Phrases that several commands print."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from inkpad.hand.hand import Hand
from inkpad.hand.missing import missing_letters


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def coverage(hand: Hand) -> str:
    return f"Seen: {hand.seen or 'none'}\nNot seen, so made up in this style: {hand.unseen or 'none'}"


def tell_missing(hand: Hand, text: str) -> None:
    if (missing := missing_letters(hand, text)).characters:
        command = shlex.join(["inkpad", "enroll", hand.name, "PHOTO", "--text", missing.line])
        click.echo(f"Made up, since {hand.name} has none of its own: {' '.join(missing.characters)}")
        click.echo(f'Enrol any writing that has them, or copy "{missing.line}" and run: {command}')


def lacking(hand: Hand) -> str:
    """What to look for in the box, if anything."""
    kinds = [f"the {kind} {' '.join(own)}" for kind, own in hand.lacking.items()]
    return f"Still wanted: {'; '.join(kinds)}. A page that has them would add them." if kinds else ""


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with the share that is done."""
    from tqdm import tqdm

    with tqdm(desc=doing, total=1.0, bar_format="{l_bar}{bar}| {remaining}", leave=False, disable=None) as bar:
        yield lambda share: bar.update(share - bar.n)
