"""Teaching, blending, identifying and steadying."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from inkpad import Hand, Ink, Page, Sample
from inkpad.hand.blending import SOURCE_TEXT, Blend
from inkpad.hand.identifying import rank_hands
from inkpad.hand.store import MemoryStore
from inkpad.hand.teaching import teach


def timed(job: Callable[[], object]) -> str:
    seconds = []
    for _ in range(3):
        began = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - began)
    return f"{1000 * np.median(seconds):,.0f} ms"


def lines(copies: int) -> list[Sample]:
    """About 250 letters for each copy."""
    text = "\n".join(SOURCE_TEXT.splitlines()[:5] * copies)
    return [
        Sample(line.text, line.ink)
        for line in Hand.load("demo-mixed").write(text, Page("none"), seed=0).sheets[0].lines
    ]


def shaken(sample: Sample) -> Sample:
    seconds = np.arange(len(sample.ink.xy)) / 100
    shake = 0.4 * np.column_stack([np.sin(45 * seconds), np.cos(45 * seconds)])
    return replace(sample, ink=Ink(sample.ink.xy + shake, sample.ink.ends, {"T": 1000 * seconds}))


def enrol(samples: list[Sample]) -> Hand:
    return Hand.enroll("mine", *samples, store=MemoryStore()).hand


def teach_sign(hand: Hand, store: MemoryStore) -> None:
    [line] = hand.write("&", Page("none")).sheets[0].lines
    teach(hand, "☺", [Sample("", line.ink)], store=store)


def rows() -> Iterator[tuple[str, str]]:
    demos = [Hand.load(name) for name in ("demo-print", "demo-cursive", "demo-round", "demo-italic", "demo-mixed")]
    for copies in (1, 10):
        samples, store, size = lines(copies), MemoryStore(), f"{250 * copies:,} letters"
        yield f"Python: enrol {size} with a tremor", timed(partial(enrol, [shaken(sample) for sample in samples]))
        hand = Hand.enroll("mine", *samples, store=store).hand
        yield f"Python: teach a character to a hand of {size}", timed(partial(teach_sign, hand, store))
        yield f"Python: rank {5 * copies} hands for {size}", timed(partial(rank_hands, samples, demos * copies))
    blend = Blend(demos[:2])
    yield (
        "Python: move the blend slider and write a line",
        timed(lambda: blend.preview([1, 2]).write("With love and best wishes")),
    )
    yield "Python: save a blend of two hands", timed(lambda: Blend(demos[:2]).save("new", [1, 2], store=MemoryStore()))
