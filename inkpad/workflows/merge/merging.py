"""Mail merge. A job keeps every card's ink, so a reprint is the same whatever has become of the hand."""

import contextlib
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from inkpad.document import paths_for, saved_as
from inkpad.errors import FileError, SettingError, TextError
from inkpad.export import FORMATS, format_for
from inkpad.hand.hand import Hand
from inkpad.page.imposing import Imposition, Writing
from inkpad.page.printed import Printed
from inkpad.page.templates import Template, envelope_for
from inkpad.render.finish import Finish
from inkpad.storage.files import PathLike, locked, refuse_to_replace, reporting, save_files
from inkpad.userfiles.tables import Table, TableRow, read_table
from inkpad.workflows.cards.scribe import Scribe, any_seed, require_writing, texts_by_box
from inkpad.workflows.merge import fields, jobs
from inkpad.workflows.merge.jobs import SUFFIX, Entry, Job, load_job, pack_job, save_job

MOST_PROBLEMS = 25
LONGEST_LABEL, LONGEST_SUMMARY = 40, 64
PLAIN = Finish()
ENVELOPE_BOXES = (fields.ADDRESS, "sender")

Progress = Callable[[float], object]  # It is told what share of the work is done.


class Exported(NamedTuple):
    paths: list[Path]
    cards: int
    hand: str


@dataclass(frozen=True, eq=False)
class Plan:
    """What to write for every row: on the card, and on its envelope if there is one."""

    templates: tuple[Template, ...]
    texts: tuple[dict[str, str], ...]  # For each template, by box.

    @classmethod
    def of(cls, template: Template, texts: Mapping[str, str] | str, envelope: Template | None = None) -> "Plan":
        """An address or sender goes on an envelope, unless the template has a box for it."""
        named = {template.boxes[0].name: texts} if isinstance(texts, str) else texts
        own = {box.name.casefold() for box in template.boxes}
        outside = {name: text for name, text in named.items() if name.casefold() in set(ENVELOPE_BOXES) - own}
        parts = [(template, {name: text for name, text in named.items() if name not in outside})]
        if envelope or any(outside.values()):
            if not any(text.strip() for name, text in outside.items() if name.casefold() == fields.ADDRESS):
                raise TextError("envelopes need an address, such as {name}, {street} and {town} on three lines")
            parts.append((envelope or envelope_for(template), outside))
        for own_template, _ in parts:
            Imposition.of(own_template)
        by_box = tuple({box.name: text for box, text in texts_by_box(*part)} for part in parts)
        return cls(tuple(template for template, _ in parts), by_box)

    @property
    def all_texts(self) -> list[str]:
        return [text for texts in self.texts for text in texts.values()]

    @property
    def columns(self) -> list[str]:
        return list(fields.fields(self.all_texts))

    def for_row(self, row: TableRow) -> list[dict[str, str]]:
        return [{box: fields.filled(text, row, box) for box, text in texts.items()} for texts in self.texts]


def mail_merge(
    guests: PathLike,
    plan: Plan,
    output: PathLike,
    scribe: Scribe,
    *,
    seed: int | None = None,
    finish: Finish = PLAIN,
    each: bool = False,
    overwrite: bool = False,
    progress: Progress = bool,
) -> Exported:
    """Write a card for each row of a list. Save them as `export_job` does, and the job beside them as `name.inkjob`."""
    format_for(output := Path(output), finish)
    with reporting(f"save {output}"):
        output.parent.stat()
        for path in (output, output.with_suffix(SUFFIX)):
            refuse_to_replace(path, overwrite)
    job = merge(scribe, plan, read_table(guests, plan.columns), seed, lambda share: progress(share / 2))
    return save_merge(job, output, finish, each, overwrite, lambda share: progress((1 + share) / 2))


def merge(scribe: Scribe, plan: Plan, table: Table, seed: int | None = None, progress: Progress = bool) -> Job:
    """Every row is tried, and one error names all that cannot be written."""
    fields.check_columns(plan.all_texts, table)
    seed, columns = any_seed(seed), plan.columns
    job = Job(scribe.hand.name, scribe.neatness, dict(scribe.ink), scribe.hand.dynamics, plan.templates, (), {})
    entries, problems = [], []
    for index, row in enumerate(table.rows):
        label = row.cells.get(columns[0], "") if columns else ""
        try:
            entries.append(_written(job, scribe, Entry(row.number, label, seed + index, plan.for_row(row), [])))
        except TextError as error:
            problems.append(f"row {row.number}: {error}")
            if len(problems) == MOST_PROBLEMS:
                problems.append("and perhaps later rows")
                break
        progress((index + 1) / len(table.rows))
    if problems:
        raise TextError("\n  ".join([f"nothing was written, because of these rows of {table.name}:", *problems]))
    return replace(job, entries=tuple(entries))


def edit_job(path: PathLike, row: int, texts: Mapping[str, str] | None, hand: Hand | None = None) -> Job:
    """Give one row new `texts`, by box, and save the job. All else keeps its ink. `hand` defaults to the job's own."""
    with locked(jobs.folder(), "a job"):
        job = _edited(load_job(path), row, texts, hand)
        save_job(job, Path(path), overwrite=True)
    return job


def _edited(job: Job, row: int, texts: Mapping[str, str] | None, hand: Hand | None) -> Job:
    [entry], scribe = job.select([row]), Scribe(hand or Hand.load(job.hand), job.neatness, job.ink)
    if texts is None:
        new = _written(job, scribe, replace(entry, seed=any_seed()))
    else:
        cards, words = [job.card(entry, part) for part in job.parts], [dict(own) for own in entry.texts]
        for name, text in texts.items():
            part = next((part for part in job.parts if name.casefold() in map(str.casefold, words[part])), 0)
            cards[part] = require_writing(scribe.rewrite(cards[part], name, text))
            words[part][job.templates[part].box(name).name] = text
        new = replace(entry, texts=words, inks=[job.pack(card) for card in cards])
    return replace(job, entries=tuple(new if own is entry else own for own in job.entries)).without_spare_pictures()


def redraw_job(path: PathLike, row: int, hand: Hand | None = None) -> Job:
    """Write one row's card and envelope afresh, with the same words, and save the job."""
    return edit_job(path, row, None, hand)


def _written(job: Job, scribe: Scribe, entry: Entry) -> Entry:
    cards = (
        scribe.fill(template, texts, entry.seed) for template, texts in zip(job.templates, entry.texts, strict=True)
    )
    return replace(entry, inks=[job.pack(require_writing(card)) for card in cards])


def list_job(path: PathLike) -> Iterator[tuple[int, int, str]]:
    """Each row's number, the page of the PDF that it starts on, and the start of its main text."""
    job, before = load_job(path), 0
    layout = Imposition.of(job.templates[0])
    for entry in job.entries:
        text = textwrap.shorten(next(iter(entry.texts[0].values())), LONGEST_SUMMARY, placeholder="...")
        yield entry.row, before // layout.per_sheet * layout.sides + 1, text
        before += job.pages(entry)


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
    entries = job.entries if rows is None else _chosen(rows, job)
    paths, contents = _files(job, entries, output, finish, each, overwrite, progress)
    earlier = _saved_before(job, entries, output, each) if overwrite else []
    save_files(contents, overwrite=overwrite, remove=earlier)
    return Exported(paths, len(entries), job.hand)


def save_merge(job: Job, output: Path, finish: Finish, each: bool, overwrite: bool, progress: Progress) -> Exported:
    """Save the cards, and the job beside them, in one step. What a job that is replaced had made goes with it."""
    kept, earlier = output.with_suffix(SUFFIX), _saved_before(job, job.entries, output, each)
    paths, contents = _files(job, job.entries, output, finish, each, overwrite, progress)
    with contextlib.suppress(FileError):
        old = load_job(kept)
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


def _chosen(typed: str, job: Job) -> list[Entry]:
    chosen: set[int] = set()
    for span in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-\u2013]\s*", "-", typed))):
        if not (found := re.fullmatch(r"(\d{1,9})(-(\d{1,9})?)?", span)):
            raise SettingError(f"cannot read the rows {typed!r}; give them like 4,7-9")
        first, last = int(found[1]), int(found[3] or job.entries[-1].row) if found[2] else int(found[1])
        chosen |= {entry.row for entry in job.entries if first <= entry.row <= last} or {-first}
    if not chosen:
        raise SettingError("give the rows, like 4,7-9")
    return job.select(map(abs, chosen))
