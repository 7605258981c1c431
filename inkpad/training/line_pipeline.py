"""Trains the line reader alone. The models in use find the letters in its real pages and in the corpus's ink."""

import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from inkpad.errors import InkError
from inkpad.runtime.models import current_models
from inkpad.storage.files import PathLike, reporting, save_arrays
from inkpad.training.corpus import Record, read_corpus
from inkpad.training.drawn_lines import LineDrawer
from inkpad.training.font_lines import FontSetter
from inkpad.training.harvest import Harvest, harvest
from inkpad.training.line_network import export_line_reader
from inkpad.training.line_training import Source, picker, train_line_reader
from inkpad.training.lines import Example, pack, unpack
from inkpad.training.pipeline import claim, kept
from inkpad.training.real_lines import page_lines

REAL_SHARE, DRAWN_SHARE, TYPESET_SHARE = 0.44, 0.37, 0.19  # Of the lines that are shown.
HELD_OUT = 20  # One writer of real pages in so many is never trained on, and serves to fit the decoder.
WRITER_LETTERS, WRITER_LONE_LETTERS = 300, 8  # Taken from each of the corpus's writers: in words, and written alone.


def train_lines(
    corpus: PathLike, pages: PathLike, fonts: PathLike, output: PathLike, minutes: float, threads: int = 1
) -> None:
    """Write `lines.onnx` into the folder `output`, with the work so far in `output`/work."""
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    records, typeset = read_corpus(Path(corpus)), FontSetter(Path(fonts))
    work, models = claim(Path(output), records, minutes), current_models()

    def glyphs() -> Harvest:
        return harvest(list(_sampled(records)), lambda features: models.run("aligner", features=features))[0]

    def sources() -> dict[Source, float]:
        real = [line for line in kept_lines(work, lambda: _real_lines(Path(pages))) if not held_out(line)]
        drawn = LineDrawer(kept(Harvest, work / "glyphs.npz", glyphs))
        return {picker(real): REAL_SHARE, drawn: DRAWN_SHARE, typeset: TYPESET_SHARE}

    export_line_reader(train_line_reader(sources, 60 * minutes, work / "lines.npz"), Path(output))


def held_out(line: Example) -> bool:
    return zlib.crc32(line.writer.encode()) % HELD_OUT == 0


def kept_lines(work: Path, make: Callable[[], Iterable[Example]] = list) -> list[Example]:
    if not (path := work / "real-lines.npz").exists():
        save_arrays(path, pack(list(make())))
    with np.load(path) as saved:
        return unpack(**saved)


def _real_lines(folder: Path) -> Iterator[Example]:
    with reporting(f"read {folder / 'lines.jsonl'}"):
        rows = (folder / "lines.jsonl").read_bytes().splitlines()
    for number, row in enumerate(tqdm(rows, desc="cutting", unit=" pages", mininterval=1), 1):
        try:
            yield from page_lines(folder, json.loads(row), current_models())
        except (ValueError, KeyError, TypeError) as error:
            raise InkError(f"line {number} of {folder / 'lines.jsonl'} does not describe a page: {error}") from error


def _sampled(records: list[Record]) -> Iterator[Record]:
    """Many writers matter more than much of each, and cutting ink is slow."""
    taken: Counter[tuple[str, bool]] = Counter()
    for index in np.random.default_rng(0).permutation(len(records)):
        record, text = records[index], records[index].sample.text.strip()
        lone = len(text) == 1
        if not (lone and text.islower()) and taken[record.writer, lone] < (
            WRITER_LONE_LETTERS if lone else WRITER_LETTERS
        ):
            taken[record.writer, lone] += len(text)
            yield record
