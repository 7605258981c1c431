"""Cuts a whole corpus into glyphs with a trained aligner, and measures where each character sits on the line."""

import contextlib
import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from inkpad.align.extraction import LEAST_GLYPH_CONFIDENCE, AlignedRow, Scorer, cut_sample
from inkpad.align.guidelines import Zones
from inkpad.align.standardising import standardise
from inkpad.errors import InkError, ModelError
from inkpad.glyphs.codec import Glyphs
from inkpad.ink.ink import Array
from inkpad.text import alphabet
from inkpad.training.corpus import Record

MOST_WRITER_LETTERS = 5000
MOST_LONE_COPIES = 2  # Of one character written alone by one writer: it has no baseline or neighbours to teach.
ZONE_ROWS = 12  # Rows a writer that the zones are measured on.
LARGEST_GLYPH = 5.0  # x-heights from the origin.

# Bottom and top as taught in school; the corpus corrects them.
SCHOOL_ZONES = {
    "acemnorsuvwxzi": (0.0, 1.0),
    "gjpqy": (-0.9, 1.0),
    "f()[]{}|/\\$": (-0.3, 1.9),
    "._": (0.0, 0.1),
    ",": (-0.35, 0.2),
    ":;": (0.0, 0.9),
    "'\"`^": (1.3, 1.9),
    "-~": (0.55, 0.7),
    "+=<>*": (0.25, 1.2),
}
SMALL = alphabet.token_mask("acemnorsuvwx")


@dataclass(frozen=True, eq=False)
class Harvest(Glyphs):
    writer: Array
    alone: Array  # Written by itself, so its size and height are guesses.


def harvest(records: Sequence[Record], score: Scorer) -> tuple[Harvest, Zones]:
    rows: dict[str, list[AlignedRow]] = defaultdict(list)
    for number, record in enumerate(tqdm(_balanced(records), desc="cutting", unit=" samples", mininterval=1)):
        with contextlib.suppress(InkError):
            found = cut_sample(record.sample, number, score)
            rows[record.writer] += found
    if not rows:
        raise ModelError("the aligner matched no sample to its text; train for longer or on more ink")
    zones = _measure_zones(list(rows.values()))
    tables = []
    for writer, own in enumerate(tqdm(rows.values(), desc="levelling", unit=" writers", mininterval=1)):
        cut = standardise(own, zones).glyphs
        alone = np.bincount(cut.sample)[cut.sample] == 1
        tables.append(Harvest(**vars(cut), writer=np.full(len(cut), writer), alone=alone))
    everything = Harvest.join(tables)
    sane = np.abs(everything.points).max((1, 2)) < LARGEST_GLYPH
    return everything[
        sane & (everything.confidence > LEAST_GLYPH_CONFIDENCE) & (everything.token != alphabet.OTHER)
    ], zones


def _balanced(records: Sequence[Record]) -> list[Record]:
    taken: dict[tuple[str, str], int] = defaultdict(int)
    kept = []
    for index in np.random.default_rng(0).permutation(len(records)):
        record, text = records[index], records[index].sample.text.strip()
        key, most = (
            ((record.writer, text), MOST_LONE_COPIES) if len(text) == 1 else ((record.writer, ""), MOST_WRITER_LETTERS)
        )
        if taken[key] < most:
            taken[key] += len(text)
            kept.append(record)
    return kept


def _measure_zones(writers: list[list[AlignedRow]]) -> Zones:
    height, spread = np.tile([0.0, 1.9], (alphabet.TOKENS, 1)), np.full((alphabet.TOKENS, 2), 0.3)
    for characters, zone in SCHOOL_ZONES.items():
        height[alphabet.tokens(characters)] = zone
    spread[SMALL], spread[alphabet.OTHER :] = 0.12, 3.0
    symbols = alphabet.token_mask(string.punctuation)
    chosen = []
    for rows in writers:
        long = [row for row in rows if len(row.glyphs) > 3]
        chosen.append(long[:ZONE_ROWS] + [row for row in long[ZONE_ROWS:] if symbols[row.glyphs.token].sum() > 2])
    for _ in range(2 if any(chosen) else 0):
        writings = [standardise(rows, Zones(height, spread)) for rows in chosen if rows]
        tokens = np.concatenate([writing.glyphs.token for writing in writings])
        heights = np.concatenate([writing.heights for writing in writings])
        if SMALL[tokens].any():  # These letters define the baseline and the x-height.
            bottom, top = np.median(heights[SMALL[tokens]], axis=0)
            heights = (heights - bottom) / (top - bottom)
        for token in np.flatnonzero(np.bincount(tokens)[: alphabet.OTHER] >= 10):
            height[token] = np.median(heights[tokens == token], axis=0)
            spread[token] = np.maximum(0.09, 1.48 * np.median(np.abs(heights[tokens == token] - height[token]), axis=0))
    return Zones(height, spread)
