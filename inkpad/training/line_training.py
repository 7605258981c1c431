"""Trains the line reader on a mix of real, drawn and typeset lines."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from inkpad.ink.ink import Array
from inkpad.scan.lines.lettering import LABEL_OF
from inkpad.scan.lines.strips import COLUMN_STEP
from inkpad.training.line_network import LineReader
from inkpad.training.lines import UNKNOWN, Example
from inkpad.training.loop import HAS_BFLOAT16, Loss, fit
from inkpad.training.wear import some_words, stretch, upside_down, worn

BATCH_COLUMNS = 8192
WIDTH_STEP, WIDEST = 32, 1024  # Columns. Few shapes of batch keep the compiled kernels few.
POOL = 400  # Lines sorted by width together, so that little of a batch is padding.
CROPPED_SHARE, TURNED_SHARE = 0.6, 0.015
HARD_DOUBT, HARD_ODDS = 0.08, 3.0  # A hand with this share of its letters unplaced is shown so many times as often.
FRAME_WEIGHT = 0.7  # Of the loss on where letters lie, beside that on what they are.

Source = Callable[[np.random.Generator], Example]


def picker(examples: Sequence[Example]) -> Source:
    """Draws from kept lines. A hard hand comes more often, and a line that many people copied less."""
    copies = Counter(example.text[:20] for example in examples)
    writers = np.unique([example.writer for example in examples], return_inverse=True)[1]
    doubt = np.bincount(writers, [(example.classes == UNKNOWN).mean() for example in examples]) / np.bincount(writers)
    hardness = np.interp(doubt[writers], (0, HARD_DOUBT), (1, HARD_ODDS))
    odds = np.cumsum(hardness * [min(1, (4 / copies[example.text[:20]]) ** 0.5) for example in examples])

    def pick(random: np.random.Generator) -> Example:
        example = examples[np.searchsorted(odds, random.uniform(0, odds[-1]))]
        example = upside_down(example) if random.random() < TURNED_SHARE else example
        return some_words(example, random) if random.random() < CROPPED_SHARE else example

    return pick


def batches(sources: Mapping[Source, float], random: np.random.Generator) -> Iterator[tuple[Array, Array, list[str]]]:
    """Strips, their frames' classes and their texts, for ever. Each source has its share of the lines."""
    shares, makers = np.array(list(sources.values())), list(sources)
    while True:
        lines = [makers[source](random) for source in random.choice(len(makers), POOL, p=shares / shares.sum())]
        scales = [min(stretch(random), WIDEST / len(line.classes)) for line in lines]
        widths = np.array([len(line.classes) for line in lines]) * scales
        order, groups = np.argsort(-widths), []
        while len(order):
            columns = int(np.ceil(widths[order[0]] / WIDTH_STEP)) * WIDTH_STEP
            group, order = np.split(order, [BATCH_COLUMNS // columns])
            groups += [(group, columns)] if len(group) > BATCH_COLUMNS / columns / 2 else []
        for index in random.permutation(len(groups)):
            group, columns = groups[index]
            made = [worn(lines[line], lines[line - 1], scales[line], columns, random) for line in group]
            strips, classes = map(np.stack, zip(*made, strict=True))
            yield strips.astype(np.float32), classes, [lines[line].text for line in group]


def train_line_reader(sources: Callable[[], Mapping[Source, float]], seconds: float, checkpoint: Path) -> LineReader:
    network = LineReader()

    def prepare() -> Loss:
        stream = batches(sources(), np.random.default_rng())

        def loss(_: float, __: np.random.Generator) -> Tensor:
            strips, classes, texts = next(stream)
            with torch.autocast("cpu", enabled=HAS_BFLOAT16):
                labels, frames, _ = network(torch.from_numpy(strips))
            wanted = torch.tensor([LABEL_OF[character] for character in "".join(texts)])
            steps, lengths = [strips.shape[2] // COLUMN_STEP] * len(texts), [len(text) for text in texts]
            reading = functional.ctc_loss(labels.transpose(0, 1), wanted, steps, lengths, 0, "sum", zero_infinity=True)  # type: ignore[arg-type]
            placing = functional.nll_loss(frames.flatten(0, 1), torch.from_numpy(classes).flatten())
            return reading / len(wanted) + FRAME_WEIGHT * placing

        return loss

    fit(network, prepare, seconds, checkpoint)
    return network
