"""Trains all the models in turn. Each stage keeps its result, so a stopped run goes on where it was."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from inkpad.errors import ModelError, SettingError
from inkpad.glyphs.codec import Allographs, Table
from inkpad.ink.ink import Array
from inkpad.storage.files import PathLike, reporting, save_arrays, save_file
from inkpad.training.aligner import Aligner, train_aligner
from inkpad.training.allographs import find_allographs
from inkpad.training.corpus import Record, read_corpus
from inkpad.training.exporting import export_networks, export_portrait, export_steadier
from inkpad.training.generator import Lessons, train_writer
from inkpad.training.harvest import Harvest, harvest
from inkpad.training.pairs import Pairs, find_pairs
from inkpad.training.paper_network import export_paper_reader, train_paper_reader
from inkpad.training.portrait import train_portrait
from inkpad.training.reader import train_reader
from inkpad.training.steadier import train_steadier

# Of the training time.
ALIGNER_SHARE, READER_SHARE, WRITER_SHARE = 0.303, 0.03, 0.273
STEADIER_SHARE, PORTRAIT_SHARE, PAPER_SHARE = 0.06, 0.031, 0.303

T = TypeVar("T", bound=Table)


def train(corpus: PathLike, output: PathLike, minutes: float, threads: int = 1) -> None:
    """Train on `corpus` and write the models into the folder `output`, with the work so far in `output`/work."""
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    records, folder, seconds = read_corpus(Path(corpus)), Path(output), 60 * minutes
    work = claim(folder, records, minutes)
    aligner = train_aligner(records, ALIGNER_SHARE * seconds, work / "aligner.npz")
    glyphs = kept(Harvest, work / "glyphs.npz", lambda: _harvest(records, aligner, work / "zones.npz"))
    reader = train_reader(glyphs, READER_SHARE * seconds, work / "reader.npz")
    legibility = reader.legibility(glyphs)
    allographs = kept(Allographs, work / "allographs.npz", lambda: find_allographs(glyphs, legibility, reader))
    pairs = kept(Pairs, work / "pairs.npz", lambda: find_pairs(glyphs, allographs))
    writer = train_writer(Lessons(glyphs, legibility, allographs, pairs), WRITER_SHARE * seconds, work / "writer.npz")
    export_networks(aligner, reader, writer, folder)
    export_steadier(train_steadier(records, STEADIER_SHARE * seconds, work / "steadier.npz"), folder)
    export_portrait(train_portrait(glyphs, PORTRAIT_SHARE * seconds, work / "portrait.npz"), folder)
    export_paper_reader(train_paper_reader(glyphs, PAPER_SHARE * seconds, work / "paper.npz"), folder)
    with np.load(work / "zones.npz") as zones:
        save_arrays(
            folder / "letters.npz", vars(allographs) | {"points": allographs.points.astype(np.float16), **zones}
        )


def claim(folder: Path, records: list[Record], minutes: float) -> Path:
    """The work folder, once it is sure that going on there mixes no two runs and replaces no other models."""
    if not 0 < minutes < 1e6:
        raise SettingError("the training time must be above 0 minutes")
    digest = hashlib.sha256(repr([(record.writer, record.sample.text) for record in records]).encode()).hexdigest()
    work, stamp = folder / "work", f"{minutes:g} minutes on corpus {digest[:12]}"
    with reporting(f"use {folder}"):
        if (work / "run.txt").exists():
            if (earlier := (work / "run.txt").read_text()) != stamp:
                raise ModelError(f"{folder} holds another run ({earlier}); repeat its settings, or choose a new folder")
        elif any(path.is_file() for path in folder.rglob("*")):
            raise ModelError(f"{folder} is not empty; choose a new folder for the models")
        else:
            work.mkdir(mode=0o700, parents=True, exist_ok=True)
            save_file(work / "run.txt", stamp.encode(), overwrite=False)
    return work


def kept(kind: type[T], path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        save_arrays(path, vars(make()))
    with np.load(path) as saved:
        return kind(**saved)


def _harvest(records: list[Record], aligner: Aligner, zones_path: Path) -> Harvest:
    @torch.no_grad()
    def score(features: Array) -> tuple[Array, Array]:
        return aligner(torch.from_numpy(features)).numpy(), aligner.log_prior.numpy()

    glyphs, zones = harvest(records, score)
    save_arrays(zones_path, vars(zones))
    return glyphs
