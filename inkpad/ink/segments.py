"""Turns the labelled parts of an ink file, which may nest and overlap, into samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Ink, Sample

LONG_LABEL = 200  # Characters. A longer segment is used only where its lines or words have no labels.
MOST_LAYERS = 20  # Of labels over the same ink: page, line, word, letter and a few to spare.
UNLABELLED = "UNLABELLED"  # That mark: an annotation type in InkML, and a level in UNIPEN.

# A stroke's number, and the start and stop of a run of its points.
Span = tuple[int, int, int]


@dataclass(frozen=True)
class Segment:
    text: str
    spans: Sequence[Span]
    unlabelled: bool = False  # Marked as a sample of its own, though it has no text.

    @property
    def points(self) -> int:
        return sum(stop - start for _, start, stop in self.spans)


def samples_of(strokes: Sequence[Ink], segments: Sequence[Segment]) -> list[Sample]:
    """The largest labelled segments that share no ink, in writing order: a line shows spacing that its words do not.

    With no label anywhere, all the ink is one sample with no text.
    """
    labelled = [segment for segment in segments if (segment.text.strip() or segment.unlabelled) and segment.spans]
    if not labelled:
        return [Sample("", Ink.join(strokes))] if strokes else []
    if sum(segment.points for segment in labelled) > MOST_LAYERS * sum(len(stroke.xy) for stroke in strokes):
        raise InkError("its labels name the same ink too many times")
    used, chosen = [np.zeros(len(stroke.xy), bool) for stroke in strokes], []
    for segment in sorted(labelled, key=lambda s: (len(s.text) > LONG_LABEL, -s.points)):
        # Neighbouring letters may share the point at which they were cut.
        if not any(used[stroke][start:stop].mean() > 0.5 for stroke, start, stop in segment.spans):
            chosen.append(segment)
            for stroke, start, stop in segment.spans:
                used[stroke][start:stop] = True
    return [
        Sample(
            " ".join(segment.text.split()),
            Ink.join([strokes[n].cut(start, stop) for n, start, stop in sorted(set(segment.spans))]),
        )
        for segment in sorted(chosen, key=lambda segment: min(segment.spans))
    ]
