"""A study's ink as standard files, with a table of how each participant writes."""

import csv
import io
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from inkpad.align.guidelines import Zones
from inkpad.align.standardising import standardise
from inkpad.errors import FileError, InkError
from inkpad.hand.enrolment import Learner
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.ink.writing import writer_for
from inkpad.runtime.models import current_models
from inkpad.storage import files
from inkpad.workflows.kiosk.study import Study, StudySession

MEASURES = ("x_height_mm", "slant_deg", "speed_mm_s", "lifts_per_word")


def export_study(study: Study, target: Path, suffix: str) -> int:
    """A folder for each participant and a file for each session, as `inkpad train` reads them. Returns how many."""
    if target.exists() and (not target.is_dir() or any(path.is_file() for path in target.rglob("*"))):
        raise FileError(f"{target} is in use; choose a new or empty folder")
    write, rows, contents = writer_for(Path(f"session{suffix}")), [], {}
    for pseudonym, group in groupby(study.sessions(), key=lambda session: session.pseudonym):
        sessions = list(group)
        for session in sessions:
            about = session.about
            notes = {
                "writer": pseudonym,
                "device": about.device,
                "rate": f"{about.rate_hz:g}",
                "size": "true" if about.true_size else "nominal",
                "date": about.date.isoformat(),
                "consent": f"agreed at that date: {about.consent}",
            }
            contents[target / pseudonym / f"session-{session.number:03}{suffix}"] = write(session.samples, notes)
        rows.append([pseudonym, len(sessions), sum(len(own.samples) for own in sessions), *_summary(sessions)])
    if not rows:
        raise InkError("the study has no ink yet")
    header = ["writer", "sessions", "lines", *MEASURES, *(f"{name}_sd" for name in MEASURES)]
    csv.writer(table := io.StringIO()).writerows([header, *rows])
    for path in contents:
        files.private_folder(path.parent)
    files.save_files([*contents.items(), (target / "measures.csv", table.getvalue().encode())], overwrite=False)
    return len(rows)


def _summary(sessions: Sequence[StudySession]) -> list[str]:
    """The mean of each measure over the sessions, then its standard deviation between them. Empty where unknown."""
    columns = [column[np.isfinite(column)] for column in np.array([measure(session) for session in sessions]).T]
    means = [f"{column.mean():.2f}" if len(column) else "" for column in columns]
    return means + [f"{column.std(ddof=1):.2f}" if len(column) > 1 else "" for column in columns]


def measure(session: StudySession) -> Array:
    """`MEASURES`. Size and slant come from the lines that can be read; speed is that of the pen while it is down."""
    models = current_models()
    learner = Learner(models)
    rows = [row for sample in session.samples if not isinstance(own := learner.read(sample), str) for row in own]
    size, slant, inks = np.nan, np.nan, [sample.ink for sample in session.samples]
    if rows:
        writing = standardise(rows, Zones(models.letters["height"], models.letters["spread"]))
        size, slant = float(np.median(writing.x_height_mm)), np.degrees(np.arctan(writing.slant.mean()))
    length_mm = sum(geometry.step_lengths(ink.xy, ink.stroke_of_point).sum() for ink in inks)
    down_ms = sum(np.diff(ink.channels["T"])[np.diff(ink.stroke_of_point) == 0].sum() for ink in inks)
    words = sum(len(sample.text.split()) for sample in session.samples)
    scale = 1 if session.about.true_size else np.nan
    lifts = (sum(len(ink.ends) for ink in inks) - words) / words
    return np.array([size * scale, slant, 1000 * length_mm / (down_ms or np.nan) * scale, max(0, lifts)])
