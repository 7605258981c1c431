"""Mail merge. A job keeps every card's ink, so a reprint is the same whatever has become of the hand."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from inkpad.errors import SettingError, TextError
from inkpad.export.document import Finish, contents, paths_for
from inkpad.hand.hand import Hand
from inkpad.page.imposing import Imposition, Writing
from inkpad.page.printed import Printed
from inkpad.page.templates import Template, envelope_for
from inkpad.storage.files import save_files
from inkpad.workflows.cards.scribe import Scribe, any_seed, require_writing, texts_by_box
from inkpad.workflows.merge import fields
from inkpad.workflows.merge.jobs import Entry, Job
from inkpad.workflows.merge.tables import Table, TableRow

MOST_PROBLEMS = 25
LONGEST_LABEL = 40
ENVELOPE_BOXES = (fields.ADDRESS, "sender")

Progress = Callable[[], object]  # Called once for each card or envelope.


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
        progress()
    if problems:
        raise TextError("\n  ".join([f"nothing was written, because of these rows of {table.name}:", *problems]))
    return replace(job, entries=tuple(entries))


def rewritten(job: Job, hand: Hand, row: int, texts: Mapping[str, str] | None = None) -> Job:
    """With one card's boxes given new `texts`, or with none, drawn afresh. All else keeps its ink."""
    [entry], scribe = job.select([row]), Scribe(hand, job.neatness, job.ink)
    if texts is None:
        new = _written(job, scribe, replace(entry, seed=any_seed()))
    else:
        cards, words = [job.card(entry, part) for part in job.parts], [dict(own) for own in entry.texts]
        for name, text in texts.items():
            part = next((part for part in job.parts if name.casefold() in map(str.casefold, words[part])), 0)
            cards[part] = require_writing(scribe.rewrite(cards[part], name, text))
            words[part][job.templates[part].box(name).name] = text
        new = replace(entry, texts=words, inks=[job.pack(card) for card in cards])
    return replace(job, entries=tuple(new if own is entry else own for own in job.entries))


def _written(job: Job, scribe: Scribe, entry: Entry) -> Entry:
    cards = (
        scribe.fill(template, texts, entry.seed) for template, texts in zip(job.templates, entry.texts, strict=True)
    )
    return replace(entry, inks=[job.pack(require_writing(card)) for card in cards])


def sheets(job: Job, entries: Iterable[Entry], part: int, progress: Progress = bool) -> Iterator[Printed]:
    """Of the cards (part 0) or the envelopes (1), made as they are asked for."""

    def pages() -> Iterator[Writing]:
        for entry in entries:
            yield from job.card(entry, part).pages
            progress()

    return Imposition.of(job.templates[part]).sheets(pages())


def count_sides(job: Job, entries: Iterable[Entry], part: int) -> int:
    return Imposition.of(job.templates[part]).count(sum(job.pages(entry, part) for entry in entries))


def pdf(job: Job, entries: Iterable[Entry], part: int, progress: Progress = bool) -> bytes:
    [content] = contents(sheets(job, entries, part, progress), job.dynamics, ".pdf", Finish())
    return content


def export(
    job: Job,
    output: Path,
    entries: Sequence[Entry] | None = None,
    finish: Finish | None = None,
    *,
    each: bool = False,
    overwrite: bool = False,
    progress: Progress = bool,
) -> list[Path]:
    """Envelopes go in `name-envelopes`. With `each`, every row has files of its own. All appear, or none."""
    finish, entries, paths, made = finish or Finish(), job.entries if entries is None else entries, [], []
    suffix, digits = finish.check(output), len(str(job.entries[-1].row))
    for group in [[entry] for entry in entries] if each else [entries]:
        label = "-".join(re.findall(r"[^\W_]+", group[0].label))[:LONGEST_LABEL]  # It cannot steer the path.
        stem = f"{output.stem}-{group[0].row:0{digits}}-{label}".rstrip("-") if each else output.stem
        for part in job.parts:
            target = output.with_stem(stem + ("-envelope" if each else "-envelopes") * part)
            paths += paths_for(target, count_sides(job, group, part), overwrite)
            made.append(contents(sheets(job, group, part, progress), job.dynamics, suffix, finish))
    save_files(zip(paths, (content for own in made for content in own), strict=True), overwrite=overwrite)
    return paths


def parse_rows(typed: str, job: Job) -> list[Entry]:
    """Such as "4, 7-9, 30-"."""
    chosen: set[int] = set()
    for span in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-\u2013]\s*", "-", typed))):
        if not (found := re.fullmatch(r"(\d{1,9})(-(\d{1,9})?)?", span)):
            raise SettingError(f"cannot read the rows {typed!r}; give them like 4,7-9")
        first, last = int(found[1]), int(found[3] or job.entries[-1].row) if found[2] else int(found[1])
        chosen |= {entry.row for entry in job.entries if first <= entry.row <= last} or {-first}
    if not chosen:
        raise SettingError("give the rows, like 4,7-9")
    return job.select(map(abs, chosen))
