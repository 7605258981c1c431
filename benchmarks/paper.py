"""Times `inkpad enroll` on 300 dpi pages, from a cold command. The pages are drawn from a demo hand."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from rig import command, prose, timed

from inkpad import Hand, Page


def _scans(text: str) -> list[Path]:
    """Unevenly lit and grainy."""
    paths = Hand.load("demo-mixed").write(text, Page("a4"), seed=0).save(f"{len(text)}.png", dpi=300)
    for path in paths:
        grey = np.asarray(Image.open(path).convert("L"))
        lit = (30 + 0.8 * grey) * np.linspace(1, 0.8, grey.shape[1]) + np.random.default_rng(0).normal(0, 3, grey.shape)
        Image.fromarray(lit.clip(0, 255).astype(np.uint8)).convert("RGB").save(path.with_suffix(".jpg"), dpi=(300, 300))
    return [path.with_suffix(".jpg") for path in paths]


def rows() -> Iterator[tuple[str, str]]:
    for characters in (400, 1000, 4000):
        pages = _scans(text := prose(characters))
        job = f"Enrol {characters:,} characters from {len(pages)} A4 page{'s' * (len(pages) > 1)} at 300 dpi"
        yield job, timed(partial(command, "enroll", f"hand{characters}", *pages, "--text", text), runs=1)
