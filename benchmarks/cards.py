"""Pens, templates, merges and fonts. Each card has 200 characters of random words.

python benchmarks/cards.py 5000     a merge of that many cards, alone
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from inkpad import Document, Hand, Page
from inkpad.page.templates import load_template
from inkpad.render.raster import ink_cover
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.fonts import save_font
from rig import command, timed
from writing import HAND, fresh_text


def rows() -> Iterator[tuple[str, str]]:
    hand = Hand.load(HAND)
    words = [line.ink for line in hand.write(fresh_text(600).replace(" ", "\n"), Page("none")).sheets[0].lines]
    for scale in (4, 12):
        draws = (ink_cover(word, Page(), scale) for word in words)
        yield f"Draw a word at {scale} pixels a mm", timed(draws.__next__, len(words))
    scribe = Scribe(hand)
    for name, length in (("thank-you", 200), ("letter", 2000)):
        text = fresh_text(length)
        card = scribe.fill(load_template(name), text)
        keys = (scribe.rewrite(card, "message", text[:-cut]).picture((700, 600)) for cut in range(1, 22))
        yield f"A key typed in a {length:,}-character {name}, with its preview", timed(keys.__next__, 21)
    for size in (2.5, 2.0, 1.5):
        pages = hand.write(fresh_text(5000), Page(size_mm=size))
        kilobytes = len(Document(pages.sheets[:1], pages.page, 0).pdf()) // 1000
        yield f"A full A4 page of vector PDF, {size:g} mm writing", f"{kilobytes} kB"
    with tempfile.TemporaryDirectory() as folder:
        pages = hand.write(fresh_text(20_000), Page(pen="pencil"))
        for count in (1, 10):
            some = Document(pages.sheets[:count], pages.page, 0)
            save = partial(some.save, Path(folder, "a.png"), backdrop="textured")
            yield f"Textured A4 PNG at 300 dpi, {count} page{'s' * (count > 1)}", timed(save, 1)
        yield "Make a font", timed(partial(save_font, scribe.hand, Path(folder, "hand.ttf"), overwrite=True), 1)
    yield from map(_merge, (50, 500))


def _merge(cards: int) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        guests, output = Path(folder, "guests.csv"), Path(folder, "cards.pdf")
        guests.write_text("\n".join(["words", *(fresh_text(200) for _ in range(cards))]))
        merge = partial(command, "merge", guests, "-t", "thank-you", "--text", "{words}", "--hand", HAND, "-o", output)
        return f"Command: merge {cards:,} thank-you cards", timed(merge, 1)


if __name__ == "__main__":
    print("| {} | {} |".format(*_merge(int(sys.argv[1]))))
