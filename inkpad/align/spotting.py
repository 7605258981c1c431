"""Finds which words of a transcript a row of pen strokes holds, and steps over whatever else is in the row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.align import viterbi
from inkpad.align.extraction import Scorer
from inkpad.align.trace import POINTS_PER_FRAME, frame_features, trace_ink
from inkpad.align.viterbi import IMPOSSIBLE, SKIP_COST, STATES
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink
from inkpad.text.alphabet import OTHER

# Gains and costs are in nats, against taking the ink for a drawing.
FRAME_ALLOWANCE = 2.4  # A frame gains if its letter's score is within this of the best letter's.
UNKNOWN_GAIN = 0.0  # For a frame of a character outside the alphabet.
MISSING_WORD, STEP_OVER = 14.0, 6.0  # For a word that is not in the row, and for ink between two words.
CROWDED = 10.0  # For a word with other ink hard against it, which is more likely the rest of the word.
USUAL_GAP, GAP_GAIN, MOST_GAP_GAIN = 0.6, 5.0, 4.0  # Words part at gaps: in trace units, for each, and at most.
MOST_LETTERS = 200  # In a row. Far more ink than they need is a drawing.


@dataclass(frozen=True, eq=False)
class Spotted:
    word: int  # Its place in the transcript.
    strokes: Array  # Numbers in the row.
    gain: float
    apart: tuple[bool, bool]  # Whether a gap parts it from the ink before it, and from the ink after.
    follows: bool  # Nothing lies between it and the word spotted before it.


class Spotter:
    """One row, as the aligner sees it. It raises an `InkError` for ink that cannot be writing."""

    def __init__(self, row: Ink, score: Scorer) -> None:
        trace = trace_ink(row, MOST_LETTERS)
        scores, log_prior = score(frame_features(trace.path))
        weighed = scores - viterbi.PRIOR_WEIGHT * log_prior
        gains = weighed - weighed.max(1, keepdims=True) + FRAME_ALLOWANCE
        self._gains = np.hstack([gains, np.full((len(gains), STATES), UNKNOWN_GAIN, np.float32)])
        best = scores.argmax(1) // STATES
        self.guess = best[geometry.runs(best)[0]]  # Tokens, of the aligner's own reading.
        self._stroke = row.stroke_of_point[trace.source[trace.path_source[::POINTS_PER_FRAME]]]
        low, high = geometry.boxes(row.xy[:, 0] / trace.unit_mm, np.append(0, row.ends[:-1]))
        starts = geometry.runs(self._stroke)[0]
        read = self._stroke[starts]
        gaps = np.minimum.accumulate(low[read][::-1])[::-1][1:] - np.maximum.accumulate(high[read])[:-1]
        parting = np.clip(GAP_GAIN * (gaps - USUAL_GAP), -2 * MOST_GAP_GAIN, MOST_GAP_GAIN)
        # The frames at which a word may begin or end, and the gain of that.
        self._cuts = dict(zip([*starts, len(gains)], [MOST_GAP_GAIN, *parting, MOST_GAP_GAIN], strict=True))
        # Late dots and bars have no frames, and go with the stroke that they are over.
        middle = (low + high)[:, None] / 2
        self._host = read[np.maximum(low[read] - middle, middle - high[read]).argmin(1)]
        self._host[read] = read

    def spot(self, words: Sequence[Array], taken: Array) -> list[Spotted]:
        """The run of these words, each as tokens, that fits best. Those that are `taken` lie in other rows."""
        ends = STATES * np.cumsum([len(word) for word in words])
        firsts, lasts = np.append(0, ends[:-1]), ends - 1
        classes = (np.minimum(np.concatenate(words), OTHER)[:, None] * STATES + np.arange(STATES)).ravel()
        stepping, skipping = np.zeros(len(classes)), np.full(len(classes), -SKIP_COST)
        stepping[firsts] = skipping[firsts] = skipping[firsts + 1] = IMPOSSIBLE
        best, began = np.full(len(classes), IMPOSSIBLE), np.zeros(len(classes), np.int64)
        # For each word: the best score with which it has ended so far, and at which frame.
        rested, rested_at = np.full(len(words), IMPOSSIBLE), np.zeros(len(words), np.int64)
        exits, entries, place = {}, {}, np.arange(len(words))
        for frame in range(len(self._gains) + 1):
            ways = np.stack([best, np.roll(best, 1) + stepping, np.roll(best, 2) + skipping])
            if (parting := self._cuts.get(frame)) is not None:
                ended, crowding = best[lasts] + parting / 2, CROWDED * (parting < 0)
                exits[frame] = ended, began[lasts]
                rested_at[ended - crowding > rested] = frame
                rested = np.maximum(rested, ended - crowding)
            best, began = ways.max(0), began[np.arange(len(best)) - ways.argmax(0)]
            if parting is not None and frame < len(self._gains):
                ready = np.maximum(ended, rested - STEP_OVER - crowding)
                ready_at = np.where(ended >= ready, frame, rested_at)
                before = np.append([IMPOSSIBLE] * 2, ready)
                offers = np.stack([np.full(len(words), -crowding), before[1:-1], before[:-2] - MISSING_WORD])
                back, entry = offers.argmax(0), offers.max(0) + parting / 2 + IMPOSSIBLE * taken
                entries[frame] = offers.max(0), back, ready_at[np.maximum(place - back, 0)]
                entered = firsts[entry > best[firsts]]
                best[firsts], began[entered] = np.maximum(best[firsts], entry), frame
            if frame < len(self._gains):
                best += self._gains[frame, classes]
        found, word = [], int(rested.argmax())
        stop, going = int(rested_at[word]), rested[word] > 0
        while going:
            score, start = (column[word].item() for column in exits[stop])
            earlier, back, earlier_stop = (column[word].item() for column in entries[start])
            strokes = np.flatnonzero(np.isin(self._host, self._stroke[start:stop]))
            apart, follows = (self._cuts[start] > 0, self._cuts[stop] > 0), back == 1 and earlier_stop == start
            found.append(Spotted(word, strokes, score - earlier, apart, follows))
            word, stop, going = word - back, earlier_stop, back > 0
        return found[::-1]
