"""Fit `decoding.SURENESS` to the line reader in use, on the writers that its training held out, and show how it fits.

python scripts/fit_sureness.py MODELS/work
"""

import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from inkpad.ink.ink import Array
from inkpad.runtime.models import current_models
from inkpad.scan.lines.line_reader import Seen
from inkpad.scan.lines.strips import COLUMN_STEP, INK, ROWS
from inkpad.scan.reading.decoding import Choice, core
from inkpad.scan.reading.rereading import decode_page
from inkpad.training.line_pipeline import held_out, kept_lines
from inkpad.training.lines import ZOOM, Example

PAGE_LINES, MARGIN = 20, 12  # The second is in columns.
BANDS = (0, 0.2, 0.5, 0.8, 0.9, 0.95, 1)


def seen(line: Example) -> Seen:
    strip = cv2.resize(line.strip, None, fx=1 / ZOOM, fy=1 / ZOOM, interpolation=cv2.INTER_AREA)
    strip = strip[(len(strip) - ROWS) // 2 :][:ROWS].astype(np.float32) / INK
    strip = np.pad(strip, ((0, 0), (MARGIN, MARGIN + -strip.shape[1] % COLUMN_STEP)))
    labels, scores, features = (output[0] for output in current_models().run("lines", strip=strip[None]))
    return Seen(labels, features, scores)


def are_right(words: list[Choice], text: str) -> Array:
    right = np.zeros(len(words), bool)
    for block in LCSseq.opcodes([core(word.text) for word in words], list(map(core, text.split()))):
        right[block.src_start : block.src_end] = block.tag == "equal"
    return right


def logistic_fit(evidence: Array, right: Array) -> Array:
    weights = np.zeros(evidence.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-evidence @ weights))
        weights += np.linalg.solve(evidence.T * chance * (1 - chance) @ evidence, evidence.T @ (right - chance))
    return weights


def main(work: Path) -> None:
    writers = defaultdict(list)
    for line in filter(held_out, kept_lines(work)):
        writers[line.writer].append(line)
    pages = [own[start : start + PAGE_LINES] for own in writers.values() for start in range(0, len(own), PAGE_LINES)]
    read = [
        (words, line.text)
        for page in pages
        for words, line in zip(decode_page(list(map(seen, page))), page, strict=True)
    ]
    errors = sum(Levenshtein.distance(" ".join(word.text for word in words), text) for words, text in read)
    print(f"{len(read)} lines by {len(writers)} writers; character error {errors / sum(len(t) for _, t in read):.3f}")
    words = [word for own, _ in read for word in own]
    right, sureness = np.concatenate([are_right(*own) for own in read]), np.array([word.sureness for word in words])
    counts, rights = (np.histogram(sureness, BANDS, weights=weights)[0] for weights in (None, 1.0 * right))
    for low, count, own in zip(BANDS, counts, rights, strict=False):
        print(f"sureness from {low}: {count} words, {own / max(count, 1):.3f} right")
    print("SURENESS =", tuple(logistic_fit(np.array([(1, *word.evidence) for word in words]), right).round(2).tolist()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
