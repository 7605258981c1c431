"""Fits the weights in `hand/shoebox/believing.py` and the paper weights in `hand/shoebox/grouping.py`.

python scripts/fit_box.py FOLDER_OF_PAGES

Each page needs its transcript beside it as a .txt. Pages whose names agree up to the last "-" are by one person. Use
writers that the line reader was not trained on, all of one country and time, as in a family.
"""

import sys
import unicodedata
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from inkpad.errors import InkError
from inkpad.hand.shoebox.believing import evidence
from inkpad.hand.shoebox.grouping import Portrayal
from inkpad.ink.ink import Array
from inkpad.runtime.models import current_models
from inkpad.scan.pictures import open_pictures
from inkpad.scan.samples import trace_picture
from inkpad.scan.traced import TracedLine
from inkpad.storage.pictures import is_picture
from inkpad.style.identity import Identity
from inkpad.style.learning import read_sample

PAIRS, PART_LETTERS = 9000, (6, 12, 25, 50, 100, 200, 300)
RIDGE = 0.1


def logistic(columns: Array, true: Array, say: Array) -> tuple[float, ...]:
    weights = np.zeros(columns.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-(columns @ weights).clip(-30, 30)))
        curvature = (columns.T * say * chance * (1 - chance)) @ columns + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, columns.T @ (say * (chance - true)) + RIDGE * weights)
    return tuple(weights.round(2).tolist())


def rightly_read(lines: list[TracedLine], transcript: str) -> tuple[Array, Array]:
    """The evidence about each letter and digit, and whether it is the transcript's."""
    read = " ".join(line.sample.text for line in lines)
    right, characters = np.zeros(len(read), bool), np.array(list(read))
    for step in Levenshtein.opcodes(read, " ".join(unicodedata.normalize("NFC", transcript).split())):
        right[step.src_start : step.src_end] = step.tag == "equal"
    wanted = np.char.isalnum(characters)
    return evidence(lines)[wanted[characters != " "]], right[wanted]


def part(page: Identity, side: int | None, rng: np.random.Generator) -> Portrayal:
    """Some letters in a row, from one half of a page or from anywhere on it."""
    half = len(page.token) // 2
    start, stop = (0, 2 * half) if side is None else (side * half, (side + 1) * half)
    letters = min(int(rng.choice(PART_LETTERS)), stop - start)
    own = slice(first := int(rng.integers(start, stop - letters + 1)), first + letters)
    return Portrayal.of(Identity(page.token[own], page.vectors[own], page.slant + rng.normal(0, 0.3 / letters**0.5)))


def pair(writers: list[list[Identity]], same: bool, rng: np.random.Generator) -> Array:
    own, other = (writers[number] for number in rng.choice(len(writers), 2, replace=False))
    if same and not own[1:]:
        return part(own[0], 0, rng).evidence(part(own[0], 1, rng))
    return part(own[0], None, rng).evidence(part(own[-1] if same else other[-1], None, rng))


def main(folder: Path) -> None:
    models, letters, writers = current_models(), [], dict[str, list[Identity]]()
    for path in sorted(filter(is_picture, folder.iterdir())):
        try:
            lines = trace_picture(next(open_pictures(path)), None, models)
            rows = [row for number, line in enumerate(lines) for row in read_sample(line.sample, number, models)]
        except InkError:
            continue
        letters.append(rightly_read(lines, path.with_suffix(".txt").read_text("utf-8")))
        writers.setdefault(path.stem.rsplit("-", 1)[0], []).append(Identity.of_rows(rows, models))
    columns, right = map(np.concatenate, zip(*letters, strict=True))
    print("WEIGHTS =", logistic(np.column_stack([np.ones(len(right)), columns]), right, np.ones(len(right))))
    rng, same = np.random.default_rng(0), np.arange(PAIRS) % 2 == 0
    pairs = np.array([pair(list(writers.values()), own, rng) for own in same])
    print("PAPER_WEIGHTS =", logistic(pairs, same, np.ones(PAIRS)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
