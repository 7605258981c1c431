"""Reads training ink: a packed corpus, or a folder of ink files."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.ink.reading import LABELLED_SUFFIXES, read_samples

PACKED_STEP_MM = 0.02


@dataclass(frozen=True, eq=False)
class Record:
    writer: str
    sample: Sample
    labels: Array | None = None  # (points,) index into the text where a publisher cut the letters, else -1


def read_corpus(path: Path) -> list[Record]:
    """Every labelled sample, without exact duplicates."""
    records = _read_folder(path) if path.is_dir() else _read_packed(path)
    unique = {record.sample.ink.xy.tobytes(): record for record in records if record.sample.text.strip()}
    if not unique:
        raise InkError(f"{path} holds no ink with text")
    return list(unique.values())


def _read_folder(folder: Path) -> list[Record]:
    """A subfolder is one writer; so is each file that lies in the folder itself."""
    files = sorted(file for file in folder.rglob("*") if file.suffix.lower() in LABELLED_SUFFIXES)
    return [Record(file.relative_to(folder).parts[0], sample) for file in files for sample in read_samples(file)]


def _read_packed(path: Path) -> list[Record]:
    try:
        with np.load(path) as packed:
            steps = np.column_stack([packed["dx"], -packed["dy"].astype(np.int32)])
            labels, texts, writers = packed["letter"], packed["text"], packed["writer"]
            ends, counts = np.cumsum(packed["stroke_points"], dtype=np.int64), packed["sample_strokes"]
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InkError(f"{path} is neither a folder of ink nor a packed corpus: {error}") from error
    records, start = [], 0
    for writer, text, own_ends in zip(writers, texts, np.split(ends, np.cumsum(counts)[:-1]), strict=True):
        stop = own_ends[-1]
        ink = Ink(np.cumsum(steps[start:stop], axis=0) * PACKED_STEP_MM, own_ends - start)
        cut = labels[start:stop]
        records.append(Record(str(writer), Sample(str(text), ink), cut if cut.max() >= 0 else None))
        start = stop
    return records
