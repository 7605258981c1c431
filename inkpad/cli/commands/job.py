"""`inkpad job`."""

from pathlib import Path

import click

from inkpad.cli import options
from inkpad.cli.reports import count, progress_bar
from inkpad.errors import TextError
from inkpad.hand.hand import Hand
from inkpad.render.finish import Finish
from inkpad.workflows.merge import contact_sheet, exporting, merging
from inkpad.workflows.merge.jobs import load_job

each_option = click.option("--each", is_flag=True, help="A file for each row.")
hand_option = click.option("--hand", "name", help="If the job's own hand has been renamed.")


@click.group()
def job() -> None:
    """Look at, change or reprint a merge. Rows are numbered as in its spreadsheet."""


@job.command("list")
@click.argument("file", type=Path)
def list_(file: Path) -> None:
    """Show each row, and the page of the PDF that it starts on."""
    rows = [f"{row:5} {page:5}  {text}" for row, page, text in merging.list_job(file)]
    click.echo("\n".join(["  Row  Page  Text", *rows]))


@job.command(context_settings={"show_default": True})
@click.argument("file", type=Path)
@click.option("-o", "--output", type=Path, help="A PDF. [default: the job's name, with -proof.pdf]")
@click.option("--most", default=contact_sheet.USUAL_CARDS, help="How many cards to show.")
@options.force
def proof(file: Path, output: Path | None, most: int, force: bool) -> None:
    """Make a contact sheet, with the longest and oddest cards first."""
    output = output or file.parent / f"{file.stem}-proof.pdf"
    with progress_bar("Drawing") as progress:
        shown = contact_sheet.save_contact_sheet(file, output, most, force, progress)
    click.echo(f"Wrote {output}: {count(shown, 'card')}.")


@job.command()
@click.argument("file", type=Path)
@click.argument("row", type=int)
@click.option("--text", help="The new main text.")
@options.texts
@hand_option
def edit(file: Path, row: int, text: str | None, source: Path | None, boxes: tuple[str, ...], name: str | None) -> None:
    """Give one card, or its envelope, other words."""
    if not (texts := options.read_texts(load_job(file).templates[0], text, source, boxes)):
        raise TextError("give the new words with --text, --input or --box")
    merging.edit_job(file, row, texts, Hand.load(name) if name else None)
    click.echo(f"Changed row {row}. `inkpad job export` saves it for printing.")


@job.command()
@click.argument("file", type=Path)
@click.argument("row", type=int)
@hand_option
def redraw(file: Path, row: int, name: str | None) -> None:
    """Write one card again, with the same words."""
    merging.redraw_job(file, row, Hand.load(name) if name else None)
    click.echo(f"Redrew row {row}. `inkpad job export` saves it for printing.")


@job.command(context_settings={"show_default": True})
@click.argument("file", type=Path)
@click.option("-o", "--output", type=Path, required=True, help=options.FORMATS)
@click.option("--rows", help="Such as 4,7-9,30-. [default: all]")
@each_option
@options.finish
@options.force
def export(file: Path, output: Path, rows: str | None, each: bool, finish: Finish, force: bool) -> None:
    """Save cards again, exactly as they were written."""
    with progress_bar("Saving") as progress:
        done = exporting.export_job(file, output, rows, finish, each, force, progress)
    report(done)


def report(done: exporting.Exported) -> None:
    where = " and ".join(map(str, done.paths)) if len(done.paths) < 3 else options.span(done.paths)
    click.echo(f"Wrote {where}: {count(done.cards, 'card')} in {done.hand}.")
