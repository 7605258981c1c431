"""Make the demo hands in models/hands from a training corpus.

    python scripts/make_demo_hands.py CORPUS

Each is the mean writer vector and habits of many like writers. No corpus glyph goes into one: its ink is what the
generator writes from that vector, enrolled like anyone else's.
"""

import tempfile
from collections import defaultdict
from dataclasses import astuple, dataclass
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from inkpad import Hand, Sample, Store
from inkpad.hand.blending import source_ink
from inkpad.hand.enrolment import Learner
from inkpad.hand.record import pack, unpack
from inkpad.ink.ink import Array
from inkpad.runtime.models import current_models, shipped_folder
from inkpad.style.habits import Habits
from inkpad.style.learning import learn_style, make_style
from inkpad.text.alphabet import LOWER_CASE
from inkpad.training.corpus import read_corpus

BLENDED = 12
WRITER_LETTERS, LEAST_SMALL_LETTERS = 300, 120
QUALITY_WEIGHT = 1.5
EXAGGERATION = 1.4  # Blending pulls every hand towards the same plain average; this pushes them apart again.
NEATNESS = 0.9

# What each hand leans towards: the share of letters that join, the slant, and the width of a small letter.
WANTED = {
    "demo-print": (0.0, 0.0, 0.75),
    "demo-round": (0.1, -0.2, 1.15),
    "demo-italic": (0.0, 0.45, 0.6),
    "demo-mixed": (0.55, 0.15, 1.0),
    "demo-casual": (0.65, 0.45, 1.35),
    "demo-cursive": (0.95, 0.5, 1.3),
    "demo-upright": (0.9, 0.0, 1.2),
}
TOLERANCE = np.array([0.12, 0.12, 0.2])


@dataclass(frozen=True)
class Writer:
    vector: Array
    habits: Habits
    traits: Array
    quality: float


def measure_writers(corpus: Path) -> list[Writer]:
    samples: dict[str, list[Sample]] = defaultdict(list)
    for record in read_corpus(corpus):
        own = samples[record.writer]
        if len(record.sample.text) > 3 and sum(len(sample.text) for sample in own) < WRITER_LETTERS:
            own.append(record.sample)
    writers = []
    for own in tqdm(samples.values(), desc="writers"):
        learner = Learner(current_models())
        rows = [row for read in map(learner.read, own) if not isinstance(read, str) for row in read]
        if sum(LOWER_CASE[row.glyphs.token].sum() for row in rows) >= LEAST_SMALL_LETTERS:
            style = learn_style(rows, current_models())
            small = style.templates[style.templates.own & LOWER_CASE[style.templates.token]]
            joined = 1 / (1 + np.exp(-style.habits.joining))
            traits = np.array([joined, style.habits.slant, np.median(np.ptp(small.points[..., 0], axis=1))])
            writers.append(Writer(style.writer, style.habits, traits, float(small.quality.mean())))
    return writers


def blended_ink(writers: list[Writer], traits: tuple[float, float, float]) -> list[Sample]:
    costs = [
        np.linalg.norm((writer.traits - traits) / TOLERANCE) - QUALITY_WEIGHT * writer.quality for writer in writers
    ]
    chosen = [writers[index] for index in np.argsort(costs)[:BLENDED]]
    habits = Habits(*np.mean([astuple(writer.habits) for writer in chosen], axis=0).tolist())
    blend, average = (np.mean([writer.vector for writer in group], axis=0) for group in (chosen, writers))
    style = make_style(average + EXAGGERATION * (blend - average), habits, current_models())
    return source_ink(style, NEATNESS, current_models())


def restyle(path: Path) -> None:
    """Learn its style again from the ink that it holds."""
    record = unpack(path.read_bytes(), path.name, None)
    path.write_bytes(pack(Learner(current_models()).with_style(record)))


@click.command()
@click.argument("corpus", type=Path, required=False)
@click.option("--restyle", "only_styles", is_flag=True, help="Keep their ink, and renew only the stored styles.")
def main(corpus: Path | None, only_styles: bool) -> None:
    folder = shipped_folder() / "hands"
    if only_styles:
        for path in folder.glob("*.hand"):
            restyle(path)
        return
    if not corpus:
        raise click.UsageError("give a corpus, or --restyle")
    writers = measure_writers(corpus)
    for name, traits in WANTED.items():
        with tempfile.TemporaryDirectory() as home:
            hand = Hand.enroll("blend", *blended_ink(writers, traits), store=Store(home)).hand
            (folder / f"{name}.hand").write_bytes(pack(hand.freeze().record))


if __name__ == "__main__":
    main()
