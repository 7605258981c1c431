"""Pens, templates, merges and fonts. Each card has 200 characters of random words.

python benchmarks/cards.py 5000     a merge of that many cards, alone
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from run import HAND, command, fresh_text

from inkpad import Document, Hand, Page
from inkpad.export.raster import ink_cover
from inkpad.page.templates import load_template
from inkpad.workflows.cards import Scribe
from inkpad.workflows.fonts import make_font


def rows() -> Iterator[tuple[str, str]]:
    hand = Hand.load(HAND)
    words = [line.ink for line in hand.write(fresh_text(600).replace(" ", "\n"), Page("none")).sheets[0].lines]
    for scale in (4, 12):
        seconds = _timed(lambda own=scale: [ink_cover(word, Page(), own) for word in words]) / len(words)
        yield f"Draw a word at {scale} pixels a mm", f"{seconds * 1000:.1f} ms"
    scribe, template = Scribe(hand), load_template("thank-you")
    seconds = _timed(lambda: scribe.fill(template, fresh_text(200)).picture((700, 500)))
    yield "Fill a card and draw its preview", f"{seconds * 1000:.0f} ms"
    for size in (2.5, 2.0, 1.5):
        pages = hand.write(fresh_text(5000), Page(size_mm=size))
        kilobytes = len(Document(pages.sheets[:1], pages.page, 0).pdf()) // 1000
        yield f"A full A4 page of vector PDF, {size:g} mm writing", f"{kilobytes} kB"
    with tempfile.TemporaryDirectory() as folder:
        pages = hand.write(fresh_text(15_000), Page(pen="pencil"))
        for count in (1, 10):
            some = Document(pages.sheets[:count], pages.page, 0)
            seconds = _timed(lambda own=some: own.save(Path(folder, "a.png"), backdrop="textured", overwrite=True), 1)
            yield f"Textured A4 PNG at 300 dpi, {count} page{'s' * (count > 1)}", f"{seconds:.2f} s"
    yield "Make a font", f"{_timed(lambda: make_font(scribe), 1):.1f} s"
    yield from map(_merge, (50, 500))


def _timed(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[runs // 2]


def _merge(cards: int) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        guests, output = Path(folder, "guests.csv"), Path(folder, "cards.pdf")
        guests.write_text("\n".join(["words", *(fresh_text(200) for _ in range(cards))]))
        start = time.perf_counter()
        peak = command("merge", str(guests), "-t", "thank-you", "--text", "{words}", "--hand", HAND, "-o", str(output))
        seconds, megabytes = time.perf_counter() - start, output.stat().st_size / 1e6
    return f"Command: merge {cards:,} thank-you cards", f"{seconds:.1f} s, {peak} MB at peak, {megabytes:.0f} MB of PDF"


if __name__ == "__main__":
    for row in [_merge(int(sys.argv[1]))] if sys.argv[1:] else rows():
        print("| {} | {} |".format(*row), flush=True)
