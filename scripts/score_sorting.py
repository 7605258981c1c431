"""Cuts pages by different people in two, shuffles the halves, and counts how many `sort_writing` pairs rightly.

python scripts/score_sorting.py FOLDER_OF_PAGES WORK_FOLDER
"""

import random
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import inkpad
from inkpad.storage.pictures import is_picture


def halves(path: Path) -> list[Image.Image]:
    """Cut along the emptiest row near the middle of the ink."""
    page = Image.open(path).convert("L")
    ink = (np.asarray(page) < 0.7 * np.median(page)).sum(1)
    first, last = np.searchsorted(np.cumsum(ink), np.multiply([0.4, 0.6], ink.sum()))
    cut = int(first + np.convolve(ink, np.ones(9), "same")[first:last].argmin())
    return [page.crop((0, 0, page.width, cut)), page.crop((0, cut, page.width, page.height))]


def main(pages: Path, work: Path) -> None:
    paths = sorted(filter(is_picture, pages.iterdir()))
    names = [str(work / "halves" / f"{number:03}.png") for number in range(2 * len(paths))]
    random.Random(0).shuffle(names)
    (work / "halves").mkdir(parents=True, exist_ok=True)
    for number, path in enumerate(paths):
        for name, half in zip(names[2 * number :], halves(path), strict=False):
            half.save(name, compress_level=1)
    page_of = {name: number // 2 for number, name in enumerate(names)}
    box = inkpad.sort_writing(work / "halves", store=inkpad.Store(work))
    piles = [[page_of[source] for source in pile.sources] for pile in box.piles]
    paired = {pile[0] for pile in piles if pile == [pile[0]] * 2}
    mixed = {source for pile, own in zip(box.piles, piles, strict=True) if len(set(own)) > 1 for source in pile.sources}
    print(f"{len(paired)} of {len(paths)} pages paired rightly; {len(mixed)} of {len(names)} halves with a stranger")
    print(f"{len(piles)} piles; {len(box.passed_over)} halves passed over")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
