"""Measure how well the words of a shared hand can be put together again, by matching the ends of its joins.

    python scripts/score_sharing.py PICTURE ...

Each picture has its transcript beside it, as a .txt file. The control is the same search in the hand itself.
"""

from collections import Counter
from pathlib import Path

import click
import numpy as np

from inkpad import Hand, InkpadError, read_text
from inkpad.hand.store import MemoryStore
from inkpad.ink.ink import Array
from inkpad.style.style import Templates

INNER_POINTS = 10  # It also looks this far into a glyph, in case only the tips were disguised.
WORD_LETTERS = 4  # So many right letters in a row may give a word away.


def ends(own: Templates) -> tuple[Array, Array]:
    """Twice: the height, heading, width and tone with which each glyph leaves, and with which it is entered."""
    rows, last = np.arange(len(own)), own.exit_point

    def at(point: Array, inner: Array, sign: int) -> Array:
        step = sign * (own.points[rows, point] - own.points[rows, inner])
        heading = step / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-9)
        further = np.clip(point - sign * INNER_POINTS, 0, own.points.shape[1] - 1)
        inking = [own.inking[rows, point], own.inking[rows, further], own.inking.mean(1)]
        return np.column_stack([own.points[rows, point, 1], heading, own.points[rows, further, 1], *inking])

    return at(last, last - 1, 1), at(0 * last, 0 * last + 1, -1)


def search(own: Templates, serial: Array) -> Counter[str]:
    """It is told how much the two sides of this hand's true joins differ, which no real snooper would know."""
    leaving, entering = ends(own)
    possible = own.joined_out[:, None] & own.joined_in
    true = possible & (serial[:, None] + 1 == serial)
    if true.sum() < 2:
        return Counter()
    apart = leaving[:, None] - entering
    apart -= np.median(apart[true], axis=0)
    spread = np.median(np.abs(apart[true]), axis=0) + 1e-4
    guess = np.where(possible, np.log1p((apart / spread) ** 2).sum(2), np.inf).argmin(1)
    right = true[np.arange(len(own)), guess]
    chained, at = right, guess
    for _ in range(WORD_LETTERS - 2):
        chained, at = chained & right[at], guess[at]
    return Counter(guesses=own.joined_out.sum(), right=right.sum(), chains=chained.sum())


@click.command()
@click.argument("pictures", nargs=-1, type=Path)
def main(pictures: tuple[Path, ...]) -> None:
    totals, hands = {"The hand itself": Counter[str](), "The shared hand": Counter[str]()}, 0
    for picture in pictures:
        try:
            hand = Hand.enroll("a", picture, text=read_text(picture.with_suffix(".txt")), store=MemoryStore()).hand
        except InkpadError:
            continue
        own, given = (style.templates[style.templates.own] for style in (hand.style, hand.shared().style))
        source = np.abs(given.points[:, None, :, 0] - own.points[:, :, 0]).sum(2).argmin(1)
        totals["The hand itself"] += search(own, own.serial)
        totals["The shared hand"] += search(given, own.serial[source])
        hands += 1
    for name, found in totals.items():
        share, chains = found["right"] / max(found["guesses"], 1), found["chains"]
        click.echo(f"{name}: {share:.0%} of joins found, and {chains} runs of {WORD_LETTERS} letters, in {hands} hands")


if __name__ == "__main__":
    main()
