"""The proof of a merge: all that can be known to be wrong, doubtful or left out before anything is written."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from inkpad.errors import Finding, TextError
from inkpad.text.tokens import without_phrases
from inkpad.userfiles.encodings import ungarbled
from inkpad.userfiles.tables import Table, TableRow, column_key
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.merge import fields
from inkpad.workflows.merge.doubts import Doubter, is_personal
from inkpad.workflows.merge.plans import Plan

MOST_NAMED = 8  # Rows in one note.


@dataclass(frozen=True, eq=False)
class Proof:
    plan: Plan
    table: Table
    findings: tuple[Finding, ...]
    skipped: frozenset[int] = frozenset()  # Rows that the person leaves out.
    accepted: frozenset[int] = frozenset()  # Doubtful rows that they say are right.

    @property
    def stops(self) -> list[Finding]:
        """What is still to be mended, left out or accepted."""
        unsettled = (own for own in self.findings if own.level != "note" and own.row not in self.skipped)
        return [own for own in unsettled if own.level == "fault" or own.row not in self.accepted]

    @property
    def notes(self) -> list[Finding]:
        skipped = [row for row in self.table.rows if row.number in self.skipped]
        notes = [own for own in self.findings if own.level == "note" and own.row not in self.skipped]
        return [*_left_out(self.plan, skipped, "as you asked"), *notes]

    def can_write(self, row: int) -> bool:
        return row not in self.skipped and row not in self._faulty

    @cached_property
    def _faulty(self) -> set[int]:
        return {own.row for own in self.findings if own.level == "fault"}


def prove(scribe: Scribe, plan: Plan, table: Table) -> Proof:
    """A mistake in the plan's own texts is raised, since it is no row's."""
    fields.check_columns(plan.all_texts, table)
    writer, phrases, doubter = scribe.hand.writer(), scribe.hand.placeable_phrases, Doubter(plan, table)
    for text in plan.all_texts:
        writer.check(without_phrases(fields.without_fields(text), phrases))
    findings = list(_about_the_list(plan, table))
    for row in table.rows:
        doubts = list(doubter.doubts(row))
        try:
            texts = plan.for_row(row)
            if not doubts:  # A garbled name is better told as that than as a strange character.
                writer.check(without_phrases("\n".join(text for own in texts for text in own.values()), phrases))
        except TextError as error:
            findings.append(Finding(row.number, plan.label(row), str(error), "fault"))
            doubts = doubts[: bool(row.surplus)]
        respelt = bool(doubts) and any(ungarbled(row.cell(key)) != row.cell(key) for key in plan.columns)
        findings += [Finding(row.number, plan.label(row), doubt, "doubt", respelt) for doubt in doubts]
    return Proof(plan, table, (*findings, *_repeats(plan, table)))


def with_suggestions(table: Table, rows: Container[int]) -> Table:
    """With the spellings that the proof suggests for these rows."""

    def respelt(row: TableRow) -> TableRow:
        return replace(row, cells={key: ungarbled(cell) for key, cell in row.cells.items()})

    return replace(table, rows=tuple(respelt(row) if row.number in rows else row for row in table.rows))


def _about_the_list(plan: Plan, table: Table) -> Iterator[Finding]:
    if table.other_sheets:
        others = ", ".join(map(repr, table.other_sheets))
        yield Finding(0, "", f"read the sheet {table.sheet!r}, and left out {others}", "note")
    yield from _left_out(plan, table.hidden, "as hidden or filtered out")
    yield from _left_out(plan, table.above, "as above the column names")


def _left_out(plan: Plan, rows: Sequence[TableRow], why: str) -> Iterator[Finding]:
    named = [f"row {row.number} {plan.label(row)[:40]!r}" for row in rows[:MOST_NAMED]]
    more = f" and {len(rows) - MOST_NAMED:,} more" * (len(rows) > MOST_NAMED)
    if rows:
        yield Finding(0, "", f"left out, {why}: {', '.join(named)}{more}", "note")


def _repeats(plan: Plan, table: Table) -> Iterator[Finding]:
    """Two guests may share a first name, so the columns that are not written count too."""
    keys = [key for key in map(column_key, table.columns) if key in plan.columns or is_personal(key) or "mail" in key]
    first: dict[tuple[str, ...], int] = {}
    for row in table.rows if keys else ():
        if (earlier := first.setdefault(tuple(column_key(row.cell(key)) for key in keys), row.number)) != row.number:
            yield Finding(row.number, plan.label(row), f"it is a duplicate of row {earlier}", "note")
