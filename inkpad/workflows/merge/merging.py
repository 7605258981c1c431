"""Mail merge. A job keeps every card's ink, so a reprint is the same whatever has become of the hand."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from inkpad.errors import Finding, ProofError, TextError
from inkpad.export import format_for
from inkpad.hand.hand import Hand
from inkpad.page.imposing import Imposition
from inkpad.render.finish import Finish
from inkpad.storage.files import PathLike, locked, refuse_to_replace, reporting
from inkpad.storage.staging import stamp
from inkpad.userfiles.tables import Table, read_table
from inkpad.workflows.cards.scribe import Scribe, any_seed, require_writing
from inkpad.workflows.merge import jobs
from inkpad.workflows.merge.exporting import PLAIN, Exported, Progress, save_merge
from inkpad.workflows.merge.jobs import SUFFIX, Entry, Job, load_job, save_job
from inkpad.workflows.merge.plans import Plan
from inkpad.workflows.merge.proof import Proof, prove, with_suggestions
from inkpad.workflows.merge.row_ranges import chosen_rows

# Once a merge must stop, it tries rows only until so many in turn have fitted, or so many in all have not.
ROWS_TRIED, MOST_UNFIT = 20, 100
LONGEST_SUMMARY = 64


def mail_merge(
    guests: PathLike | Table,
    plan: Plan,
    output: PathLike,
    scribe: Scribe,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    skip: str | None = None,
    accept: str | None = None,
    respell: str | None = None,
    seed: int | None = None,
    finish: Finish = PLAIN,
    each: bool = False,
    overwrite: bool = False,
    progress: Progress = bool,
) -> Exported:
    """Write a card for each row of a list. Save them as `export_job` does, and the job beside them as `name.inkjob`.

    A `ProofError` names the rows that are wrong or doubtful. Rows such as "4, 7-9" can be left out with `skip`,
    written as they are with `accept`, or spelled as the error suggests with `respell`.
    An `EncodingError` offers the `encoding` to choose. `guests` is a file, or an address book's `table`.
    """
    format_for(output := Path(output), finish)
    with reporting(f"save {output}"):
        output.parent.stat()
        for path in (output, output.with_suffix(SUFFIX)):
            refuse_to_replace(path, overwrite)
    table = guests if isinstance(guests, Table) else read_table(guests, plan.columns, encoding=encoding, sheet=sheet)
    rows = [row.number for row in table.rows]
    skipped, accepted, respelt = (frozenset(chosen_rows(own, rows) if own else ()) for own in (skip, accept, respell))
    proof = replace(prove(scribe, plan, with_suggestions(table, respelt)), skipped=skipped, accepted=accepted)
    job = merge(scribe, proof, seed, lambda share: progress(share / 2))
    saved = save_merge(job, output, finish, each, overwrite, lambda share: progress((1 + share) / 2))
    return saved._replace(notes=tuple(proof.notes))


def merge(scribe: Scribe, proof: Proof, seed: int | None = None, progress: Progress = bool) -> Job:
    """One `ProofError` names every row that stops it. The longest are written first, so that it comes soon."""
    seed, plan, stops = any_seed(seed), proof.plan, proof.stops
    job = Job(scribe.hand.name, scribe.neatness, dict(scribe.ink), scribe.hand.dynamics, plan.templates, (), {})
    waiting = [
        Entry(row.number, plan.label(row), seed + index, plan.for_row(row), [])
        for index, row in enumerate(proof.table.rows)
        if proof.can_write(row.number)
    ]
    entries, fitted, known = list[Entry](), 0, len(stops)
    for done, entry in enumerate(sorted(waiting, key=lambda entry: -len(str(entry.texts))), 1):
        try:
            entries.append(_written(job, scribe, entry))
        except TextError as error:
            stops.append(Finding(entry.row, entry.label, str(error), "fault"))
        fitted = 0 if stops and stops[-1].row == entry.row else fitted + 1
        if stops and (fitted >= ROWS_TRIED or len(stops) > known + MOST_UNFIT):
            break
        progress(done / len(waiting))
    if stops:
        raise ProofError(proof.table.name, sorted(stops), proof.notes)
    if not entries:
        raise TextError(f"every row of {proof.table.name} is left out")
    return replace(job, entries=tuple(sorted(entries, key=lambda entry: entry.row)))


def edit_job(path: PathLike, row: int, texts: Mapping[str, str] | None, hand: Hand | None = None) -> Job:
    """Give one row new `texts`, by box, and save the job. All else keeps its ink. `hand` defaults to the job's own."""
    with locked(jobs.folder(), "a job"):
        while True:  # Someone on another machine, or a new merge, does not wait for the lock.
            before, job = stamp(Path(path)), _edited(load_job(path), row, texts, hand)
            if stamp(Path(path)) == before:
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
        shown = any(entry.label in text for own in words for text in own.values())
        new = replace(entry, label=entry.label * shown, texts=words, inks=[job.pack(card) for card in cards])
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
