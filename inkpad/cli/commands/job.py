"""`inkpad job`."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import click
from tqdm import tqdm

from inkpad.cli import options
from inkpad.cli.reports import count
from inkpad.errors import TextError
from inkpad.export.document import Finish
from inkpad.hand.hand import Hand
from inkpad.page.imposing import Imposition
from inkpad.workflows.merge import merging
from inkpad.workflows.merge.jobs import Entry, Job, load_job, save_job

each_option = click.option("--each", is_flag=True, help="A file for each row.")
hand_option = click.option("--hand", "name", help="If the job's own hand has been renamed.")


@click.group()
def job() -> None:
    """Look at, change or reprint a merge. Rows are numbered as in its spreadsheet."""


@job.command("list")
@click.argument("file", type=Path)
def list_(file: Path) -> None:
    """Show each row, and the page of the PDF that it starts on."""
    saved, before = load_job(file), 0
    layout = Imposition.of(saved.templates[0])
    click.echo("  Row  Page  Text")
    for entry in saved.entries:
        text = textwrap.shorten(next(iter(entry.texts[0].values())), 64, placeholder="...")
        click.echo(f"{entry.row:5} {before // layout.per_sheet * layout.sides + 1:5}  {text}")
        before += saved.pages(entry)


@job.command()
@click.argument("file", type=Path)
@click.argument("row", type=int)
@click.option("--text", help="The new main text.")
@options.texts
@hand_option
def edit(file: Path, row: int, text: str | None, source: Path | None, boxes: tuple[str, ...], name: str | None) -> None:
    """Give one card, or its envelope, other words."""
    saved = load_job(file)
    if not (texts := options.read_texts(saved.templates[0], text, source, boxes)):
        raise TextError("give the new words with --text, --input or --box")
    save_job(merging.rewritten(saved, Hand.load(name or saved.hand), row, texts), file, overwrite=True)
    click.echo(f"Changed row {row}. `inkpad job export` saves it for printing.")


@job.command()
@click.argument("file", type=Path)
@click.argument("row", type=int)
@hand_option
def redraw(file: Path, row: int, name: str | None) -> None:
    """Write one card again, with the same words."""
    saved = load_job(file)
    save_job(merging.rewritten(saved, Hand.load(name or saved.hand), row), file, overwrite=True)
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
    saved = load_job(file)
    save_cards(saved, output, saved.entries if rows is None else merging.parse_rows(rows, saved), finish, each, force)


def save_cards(saved: Job, output: Path, entries: Sequence[Entry], finish: Finish, each: bool, force: bool) -> None:
    with tqdm(desc="Saving", total=len(entries) * len(saved.parts), unit=" cards", disable=None, leave=False) as bar:
        paths = merging.export(saved, output, entries, finish, each=each, overwrite=force, progress=bar.update)
    where = " and ".join(map(str, paths)) if len(paths) < 3 else options.span(paths)
    click.echo(f"Wrote {where}: {count(len(entries), 'card')} in {saved.hand}.")
