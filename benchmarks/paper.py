"""Times 300 dpi pages through a cold `inkpad enroll` and the window. The pages are drawn from a demo hand."""

import multiprocessing
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from app import driven
from inkpad import Hand, Page
from rig import command, peak_memory, prose, timed


def _scans(text: str) -> list[Path]:
    """Unevenly lit and grainy."""
    paths = Hand.load("demo-mixed").write(text, Page("a4"), seed=0).save(f"{len(text)}.png", dpi=300)
    for path in paths:
        grey = np.asarray(Image.open(path).convert("L"))
        lit = (30 + 0.8 * grey) * np.linspace(1, 0.8, grey.shape[1]) + np.random.default_rng(0).normal(0, 3, grey.shape)
        Image.fromarray(lit.clip(0, 255).astype(np.uint8)).convert("RGB").save(path.with_suffix(".jpg"), dpi=(300, 300))
    return [path.with_suffix(".jpg") for path in paths]


def _reviewing(page: Path) -> str:
    def drop() -> int:
        driver.drop(page)
        assert driver.app.screen.review.ready
        return peak_memory(Path("/proc/self/status").read_bytes())

    with driven((1280, 720)) as driver:
        return timed(drop, runs=1)


def rows() -> Iterator[tuple[str, str]]:
    for characters in (400, 1000, 4000):
        pages = _scans(text := prose(characters))
        job = f"Enrol {characters:,} characters from {len(pages)} A4 page{'s' * (len(pages) > 1)} at 300 dpi"
        yield job, timed(partial(command, "enroll", f"hand{characters}", *pages, "--text", text), runs=1)
    [page] = _scans(text := prose(900))
    page.with_suffix(".txt").write_text(text)
    with multiprocessing.get_context("spawn").Pool(1) as fresh:  # Drawing the pages has raised this process's peak.
        yield "Window: open one such page of 900 characters for review", fresh.apply(_reviewing, [page])
