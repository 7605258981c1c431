"""Writing, enrolling and each exporter."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import count

from inkpad import Hand, Page
from rig import command, timed

HAND, PAGE_CHARACTERS = "demo-mixed", 1000
LETTERS = "eeeeettttaaaooooiiinnnsssrrhhllddcumfpgwybvkxjqz"
FORMATS = (("SVG", "a.svg"), ("InkML", "a.inkml"), ("PNG", "a.png"), ("raster PDF", "a.pdf", "--raster"))


def fresh_text(characters: int) -> str:
    words = ("".join(random.choices(LETTERS, k=random.randint(2, 8))) for _ in range(characters // 3 + 1))
    return " ".join(words)[:characters]


def writing(text: str, output: str, *options: str, runs: int = 3) -> str:
    return timed(partial(command, "write", "--hand", HAND, "-o", output, "--force", *options, text=text), runs)


def rows() -> Iterator[tuple[str, str]]:
    hand, names = Hand.load(HAND), (f"h{number}" for number in count())
    hand.write("warm")
    for size, runs in ((40, 51), (5000, 5), (50_000, 3)):
        yield f"Python: write {size:,} characters", timed(lambda size=size: hand.write(fresh_text(size)), runs)
    for size in (250, 2500):
        [ink] = hand.write("\n".join(fresh_text(30) for _ in range(size // 25)), Page("none")).save(f"{size}.inkml")
        yield f"Python: enrol {size:,} letters", timed(lambda ink=ink: Hand.enroll(next(names), ink))
        yield f"Command: enrol {size:,} letters", timed(lambda ink=ink: command("enroll", next(names), ink))
    yield "Command: one line to PDF", writing(fresh_text(40), "line.pdf", runs=7)
    sheets = hand.write(fresh_text(250 * PAGE_CHARACTERS), seed=0).sheets
    texts = [" ".join(line.text for line in sheet.lines) for sheet in sheets]
    for pages in (10, 100):
        yield f"Command: {pages} A4 pages to PDF", writing(" ".join(texts[:pages]), "pages.pdf", runs=1)
    for name, *options in FORMATS:
        for pages in (1, 10):
            yield (
                f"Command: {pages} A4 page{'s' * (pages > 1)} to {name}",
                writing(" ".join(texts[:pages])[:-100], *options),
            )
    yield "Command: list hands", timed(partial(command, "hands"))
    yield "Command: show a hand", timed(partial(command, "hands", "show", HAND, "--force"))
