"""Trains the network that says which letter each part of the pen's path belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from inkpad.align import viterbi
from inkpad.align.trace import FEATURES, POINTS_PER_FRAME, Trace, frame_features, trace_ink
from inkpad.errors import InkError, ModelError
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text import alphabet, spelling
from inkpad.training.corpus import Record
from inkpad.training.loop import Loss, fit

WIDTH, DILATIONS = 144, (1, 1, 2, 2, 4, 1)
BATCH_FRAMES = 4096
GAP = max(DILATIONS)  # Silent frames that keep the samples of a batch apart.
LABELS_UNTIL, SHORT_UNTIL = 0.06, 0.16  # Shares of the time: given cuts, then its own on short samples, then on all.
SHORT_LETTERS = 10
LEAST_LABELLED = 500  # With fewer cut samples than this, it starts from equal cuts.
DOUBTFUL = -3.5  # Samples less likely than this probably have the wrong text.
UNSCORED = -100


class Aligner(nn.Module):
    log_prior: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Conv1d(FEATURES, WIDTH, 3, padding=1)
        self.hidden = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 3, padding=d, dilation=d) for d in DILATIONS)
        self.exit = nn.Linear(WIDTH, viterbi.CLASSES)
        self.register_buffer("log_prior", torch.full((viterbi.CLASSES,), -float(np.log(viterbi.CLASSES))))

    def forward(self, features: Tensor, present: Tensor | None = None) -> Tensor:
        """(frames, FEATURES) to (frames, CLASSES) log probabilities."""
        x = self.entry(features.T[None])
        for layer in self.hidden:
            scale = torch.rsqrt(x.square().mean(1, keepdim=True) + 1e-4)
            x = x + torch.relu(layer(x * (scale if present is None else scale * present)))
        rows = x[0].T
        return self.exit(functional.layer_norm(rows, (WIDTH,))).log_softmax(1)


@dataclass(frozen=True, eq=False)
class Example:
    path: Array
    text: Array
    given: Array | None  # (frames,) each frame's letter, where it is known


def train_aligner(records: Sequence[Record], seconds: float, checkpoint: Path) -> Aligner:
    network = Aligner()
    fit(network, lambda: _curriculum(network, records), seconds, checkpoint)
    return network


def _curriculum(network: Aligner, records: Sequence[Record]) -> Loss:
    examples, writers = _examples(records)
    labelled = np.array([example.given is not None for example in examples])
    letters = np.array([len(example.text) for example in examples])
    short = letters <= max(SHORT_LETTERS, np.percentile(letters, 20))
    # Writers count for less than their share of the ink, so that a few prolific ones do not set the norm.
    weight = np.bincount(writers, letters)[writers] ** -0.4
    opening = labelled if (labelled & (letters > 1)).sum() >= LEAST_LABELLED else labelled | short
    odds = [np.cumsum(weight * chosen) for chosen in (opening * np.minimum(letters, 3), labelled | short, 1)]

    def loss_at(done: float, random: np.random.Generator) -> Tensor:
        phase = (done >= LABELS_UNTIL) + (done >= SHORT_UNTIL)
        batch, room = [], BATCH_FRAMES
        for index in np.searchsorted(odds[phase], random.random(BATCH_FRAMES // 8) * odds[phase][-1]):
            if (frames := len(examples[index].path) // POINTS_PER_FRAME + GAP) <= room:
                batch.append(examples[index])
                room -= frames
        return _loss(network, batch, phase, random)

    return loss_at


def _examples(records: Sequence[Record]) -> tuple[list[Example], Array]:
    examples, writers = [], []
    for record in tqdm(records, desc="tracing", unit=" samples", mininterval=1):
        text = alphabet.tokens("".join(spelling.bases(spelling.visible(record.sample.text)).split()))
        try:
            trace = trace_ink(record.sample.ink, len(text))
        except InkError:
            continue
        frames = len(trace.path) // POINTS_PER_FRAME
        if viterbi.can_align(frames, len(text)) and frames < BATCH_FRAMES // 2 and alphabet.OTHER not in text:
            examples.append(Example(trace.path, text, _given_letters(record, trace, len(text))))
            writers.append(record.writer)
    if not examples:
        raise ModelError("none of the ink can be trained on: each sample needs its text, in printable ASCII")
    return examples, np.unique(writers, return_inverse=True)[1]


def _given_letters(record: Record, trace: Trace, letters: int) -> Array | None:
    sources = trace.source[trace.path_source[POINTS_PER_FRAME - 1 :: POINTS_PER_FRAME]]
    if letters == 1:
        return np.zeros(len(sources), np.int64)
    if record.labels is None or not record.sample.text.isascii() or record.labels[sources].min() < 0:
        return None
    letter_of_character = np.cumsum([not character.isspace() for character in record.sample.text]) - 1
    return letter_of_character[record.labels[sources]]


def _distort(path: Array, random: np.random.Generator) -> Array:
    size, width, shear, tilt = random.normal(0, [0.1, 0.13, 0.18, 0.02])
    tilt *= min(1, 60 / len(path))
    moved = path.copy()
    moved[:, :2] = path[:, :2] @ (np.exp(size) * np.array([[np.exp(width), tilt], [shear, 1]]))
    return moved


def _loss(network: Aligner, batch: list[Example], phase: int, random: np.random.Generator) -> Tensor:
    features, present = np.zeros((BATCH_FRAMES, FEATURES), np.float32), np.zeros(BATCH_FRAMES, np.float32)
    spans, start = [], 0
    for example in batch:
        own = frame_features(_distort(example.path, random))
        spans.append(slice(start, start + len(own)))
        features[spans[-1]], present[spans[-1]] = own, 1
        start += len(own) + GAP
    scores = network(torch.from_numpy(features), torch.from_numpy(present))
    cuts = [example.given for example in batch]
    uncut = [index for index, cut in enumerate(cuts) if cut is None]
    if phase == 0:
        for index in uncut:
            frames = spans[index].stop - spans[index].start
            cuts[index] = np.arange(frames) * len(batch[index].text) // frames
    elif uncut:
        found = viterbi.align(
            [scores.detach().numpy()[spans[index]] for index in uncut],
            [batch[index].text for index in uncut],
            [viterbi.pen_lifts(batch[index].path) for index in uncut],
            network.log_prior.numpy(),
        )
        doubtful = min(DOUBTFUL, float(np.percentile([alignment.confidence.mean() for alignment in found], 20)))
        for index, alignment in zip(uncut, found, strict=True):
            cuts[index] = alignment.letter if alignment.confidence.mean() >= doubtful else None
    targets = np.full(BATCH_FRAMES, UNSCORED)
    for example, span, cut in zip(batch, spans, cuts, strict=True):
        if cut is not None:
            starts, stops = geometry.runs(cut)
            counts = stops - starts
            thirds = (geometry.positions_within(counts) + 0.5) * viterbi.STATES // np.repeat(counts, counts)
            targets[span] = example.text[cut] * viterbi.STATES + thirds
    seen = torch.from_numpy(np.bincount(targets[targets >= 0], minlength=viterbi.CLASSES) + 0.1).float()
    network.log_prior.copy_(network.log_prior.exp().lerp(seen / seen.sum(), 0.01).log())
    return functional.nll_loss(scores, torch.from_numpy(targets), ignore_index=UNSCORED)
