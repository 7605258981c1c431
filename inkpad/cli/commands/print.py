"""`inkpad print`."""

from pathlib import Path

import click

from inkpad.cli import options
from inkpad.errors import PrintError
from inkpad.printing import spooler
from inkpad.printing.preflight import page_size
from inkpad.storage import files

MOST_BYTES = 1000 * files.MEGABYTE


@click.command()
@click.argument("pdf", type=Path)
@options.printer
@click.option("--copies", default=1)
@click.option("--paper", help="Print a small page in the middle of this paper, such as a4, with crop marks.")
def print(pdf: Path, printer: str | None, copies: int, paper: str | None) -> None:
    """Print a PDF at true size."""
    content = files.read_bytes(pdf, MOST_BYTES)
    if not spooler.can_print():
        if click.launch(str(pdf.absolute())):
            raise PrintError("there is no print command and no PDF viewer; install CUPS")
        click.echo("There is no print command, so it is open in your viewer. Print it at 100% (actual size).")
        return
    if loading := spooler.setup_of(printer).loading(*page_size(content)):
        click.echo(loading)
    if spooler.needs_turning(content, printer):
        click.echo(f"Sent the fronts as job {spooler.print_pdf(content, printer, copies, 'fronts', paper)}.")
        click.confirm(f"{spooler.TURN_OVER} Print the backs?", default=True, abort=True)
        click.echo(f"Sent the backs as job {spooler.print_pdf(content, printer, copies, 'backs', paper)}.")
    else:
        click.echo(f"Sent as job {spooler.print_pdf(content, printer, copies, paper=paper)}.")
