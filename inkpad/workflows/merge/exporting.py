"""A job's cards and envelopes, as files."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from inkpad.document import paths_for, saved_as
from inkpad.errors import DamagedError, Finding
from inkpad.export import FORMATS, format_for
from inkpad.page.imposing import Imposition, Writing
from inkpad.page.printed import Printed
from inkpad.render.finish import Finish
from inkpad.storage.files import PathLike, save_files
from inkpad.workflows.cards.packing import pack_templates, unpack_templates
from inkpad.workflows.merge.jobs import SUFFIX, Entry, Job, load_job, pack_job
from inkpad.workflows.merge.row_ranges import chosen_rows

LONGEST_LABEL = 40
PLAIN = Finish()

Progress = Callable[[float], object]  # It is told what share of the work is done.


class Exported(NamedTuple):
    paths: list[Path]
    cards: int
    hand: str
    notes: tuple[Finding, ...] = ()  # What a merge left out of its list, and rows that repeat.


def _sheets(job: Job, entries: Iterable[Entry], part: int, done: Callable[[], object]) -> Iterator[Printed]:
    """Of the cards (part 0) or the envelopes (1), made as they are asked for."""

    def pages() -> Iterator[Writing]:
        for entry in entries:
            yield from job.card(entry, part).pages
            done()

    return Imposition.of(job.templates[part]).sheets(pages())


def _counting(total: int, progress: Progress) -> Callable[[], object]:
    done = count(1)
    return lambda: progress(next(done) / total)


def count_sides(job: Job, entries: Iterable[Entry], part: int) -> int:
    return Imposition.of(job.templates[part]).count(sum(job.pages(entry, part) for entry in entries))


def pdf(job: Job, entries: Sequence[Entry], part: int, progress: Progress = bool) -> bytes:
    sheets = _sheets(job, entries, part, _counting(len(entries), progress))
    return next(FORMATS[".pdf"].files(sheets, job.dynamics, PLAIN))


def export_job(
    job: Job | PathLike,
    output: PathLike,
    rows: str | None = None,
    finish: Finish = PLAIN,
    each: bool = False,
    overwrite: bool = False,
    progress: Progress = bool,
) -> Exported:
    """Save a job's cards exactly as they were written: all, or `rows` such as "4, 7-9, 30-".

    Envelopes go in `name-envelopes`. With `each`, every row has files of its own. All appear, or none.
    """
    job, output = job if isinstance(job, Job) else load_job(job), Path(output)
    entries = job.entries if rows is None else job.select(chosen_rows(rows, [entry.row for entry in job.entries]))
    paths, contents = _files(job, entries, output, finish, each, overwrite, progress)
    earlier = _saved_before(job, entries, output, each) if overwrite else []
    save_files(contents, overwrite=overwrite, remove=earlier)
    return Exported(paths, len(entries), job.hand)


def save_merge(job: Job, output: Path, finish: Finish, each: bool, overwrite: bool, progress: Progress) -> Exported:
    """Save the cards, and the job beside them, in one step. What a job that is replaced had made goes with it."""
    kept, earlier = output.with_suffix(SUFFIX), _saved_before(job, job.entries, output, each)
    # With the artwork as the job will keep it, so that a reprint is the very same file.
    as_kept = replace(job, templates=unpack_templates(pack_templates(job.templates)))
    paths, contents = _files(as_kept, job.entries, output, finish, each, overwrite, progress)
    with contextlib.suppress(DamagedError):
        old = load_job(kept) if kept.is_file() else job
        earlier += [path for own in (False, True) for path in _saved_before(old, old.entries, output, own)]
    save_files(chain(contents, [(kept, pack_job(job))]), overwrite=overwrite, remove=earlier * overwrite)
    return Exported(paths, len(job.entries), job.hand)


def _targets(
    job: Job, entries: Sequence[Entry], output: Path, each: bool
) -> Iterator[tuple[Path, Sequence[Entry], int]]:
    """Each name to save under, with its rows and its part."""
    digits = len(str(job.entries[-1].row))
    for group in [[entry] for entry in entries] if each else [entries]:
        label = "-".join(re.findall(r"[^\W_]+", group[0].label))[:LONGEST_LABEL]  # It cannot steer the path.
        stem = f"{output.stem}-{group[0].row:0{digits}}-{label}".rstrip("-") if each else output.stem
        for part in job.parts:
            yield output.with_stem(stem + ("-envelope" if each else "-envelopes") * part), group, part


def _saved_before(job: Job, entries: Sequence[Entry], output: Path, each: bool) -> list[Path]:
    return [path for target, *_ in _targets(job, entries, output, each) for path in saved_as(target)]


def _files(
    job: Job, entries: Sequence[Entry], output: Path, finish: Finish, each: bool, overwrite: bool, progress: Progress
) -> tuple[list[Path], Iterator[tuple[Path, bytes]]]:
    """Their names, and each name with its content, made when it is asked for."""
    form, done = format_for(output, finish), _counting(len(entries) * len(job.parts), progress)
    paths, made = [], []
    for target, group, part in _targets(job, entries, output, each):
        paths += paths_for(target, count_sides(job, group, part), overwrite)
        made.append(form.files(_sheets(job, group, part, done), job.dynamics, finish))
    return paths, zip(paths, chain.from_iterable(made), strict=True)
