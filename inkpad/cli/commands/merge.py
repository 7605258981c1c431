"""`inkpad merge`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.cli.commands.job import each_option, report
from inkpad.cli.reports import progress_bar, tell_missing
from inkpad.cli.user_files import in_chosen_encoding
from inkpad.errors import Finding, ProofError
from inkpad.hand.hand import Hand
from inkpad.page.templates import Template, load_template
from inkpad.render.finish import Finish
from inkpad.workflows.addresses.book import AddressBook
from inkpad.workflows.addresses.envelopes import address_fields
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.merge import jobs, merging
from inkpad.workflows.merge.exporting import Exported
from inkpad.workflows.merge.plans import Plan


@click.command(context_settings={"show_default": True})
@click.argument("guests", type=Path, required=False)
@click.option("--everyone", is_flag=True, help="In place of GUESTS: everyone in the address book.")
@click.option("--to", multiple=True, metavar="WHO", help="In place of GUESTS: someone in it. Give it for each.")
@click.option("-o", "--output", type=Path, required=True, help=options.FORMATS)
@click.option("--text", help="The main text, with {column} for a cell, or {column?} for one that may be empty.")
@options.texts
@click.option("--address", help=r"Address an envelope for each, such as '{name}\n{street}\n{town}'.")
@click.option("--envelope", help="Its template. [default: the smallest that fits]")
@click.option("--sheet", help="Of a workbook. [default: the first that has the columns]")
@click.option("--skip", metavar="ROWS", help="Leave out these rows, such as 4,7-9.")
@click.option("--accept", metavar="ROWS", help="Write these doubtful rows as they are.")
@click.option("--respell", metavar="ROWS", help="Take the spellings that are suggested for these rows.")
@each_option
@options.template
@options.hand
@options.ink
@options.finish
@options.force
def merge(
    guests: Path | None,
    everyone: bool,
    to: tuple[str, ...],
    output: Path,
    text: str | None,
    source: Path | None,
    boxes: tuple[str, ...],
    address: str | None,
    envelope: str | None,
    sheet: str | None,
    skip: str | None,
    accept: str | None,
    respell: str | None,
    each: bool,
    template: Template,
    name: str | None,
    neatness: float,
    seed: int | None,
    finish: Finish,
    force: bool,
    **ink: Any,
) -> None:
    """Write a card for each row of GUESTS, a spreadsheet, CSV or vCard file.

    The address book has {name}, {first name} and {address}, and gets envelopes unless --address is ''.
    Every row is proved first, and a wrong or doubtful one stops the merge.
    """
    if [bool(guests), everyone, bool(to)].count(True) != 1:
        raise click.UsageError("give one of GUESTS, --everyone and --to")
    book = AddressBook()
    people = guests or book.table(dict.fromkeys(map(book.find, to)) or None)
    texts = options.read_texts(template, text, source, boxes + (f"address={address}",) * bool(address))
    cover = load_template(envelope) if envelope else None
    if not guests and address != "":
        texts = address_fields(cover or template) | texts
    plan = Plan.of(template, texts, cover)
    scribe = Scribe(Hand.load(name), neatness, options.given(ink))
    how: dict[str, Any] = {"seed": seed, "finish": finish, "each": each, "overwrite": force}
    how |= {"sheet": sheet, "skip": skip, "accept": accept, "respell": respell}

    def write(encoding: str | None) -> Exported:
        with progress_bar("Writing") as progress:
            return merging.mail_merge(people, plan, output, scribe, encoding=encoding, progress=progress, **how)

    try:
        done = in_chosen_encoding(write)
    except ProofError as error:
        raise click.ClickException("\n".join([str(error), *_lines(error.notes), _ways_on(error)])) from error
    report(done)
    for line in _lines(done.notes):
        click.echo(line)
    kept = output.with_suffix(jobs.SUFFIX)
    written = (text for entry in jobs.load_job(kept).entries for own in entry.texts for text in own.values())
    tell_missing(scribe.hand, " ".join(dict.fromkeys(written)))
    click.echo(f"Before you print, `inkpad job proof {kept}` makes a contact sheet, with the oddest cards first.")
    click.echo("`inkpad job` also changes or reprints some.")


def _lines(notes: Sequence[Finding]) -> list[str]:
    more = len(notes) - ProofError.MOST_NAMED
    return [f"Note: {note}." for note in notes[: ProofError.MOST_NAMED]] + [f"And {more:,} more notes."] * (more > 0)


def _ways_on(error: ProofError) -> str:
    rows = {own.row for own in error.findings}
    ways = {
        "leave them out with --skip": rows,
        "take the suggested spelling with --respell": {own.row for own in error.findings if own.respelt},
        "write them as they are with --accept": rows - {own.row for own in error.findings if own.level == "fault"},
    }
    typed = (",".join(map(str, sorted(own))) if len(own) <= error.MOST_NAMED else "ROWS" for own in ways.values())
    return "Mend the list, or:" + "".join(f"\n  {way} {own}" for way, own in zip(ways, typed, strict=True) if own)
