"""`inkpad print`."""

from pathlib import Path

import click

from inkpad.cli import options
from inkpad.printing import cups
from inkpad.printing.feed_check import TURN_OVER
from inkpad.printing.printer import Printer
from inkpad.storage.handing_over import open_file


@click.command()
@click.argument("pdf", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.printer
@click.option("--copies", default=1)
@click.option("--paper", help="Print a small page in the middle of this paper, such as a4, with crop marks.")
def print(pdf: Path, printer: str | None, copies: int, paper: str | None) -> None:
    """Print a PDF at true size."""
    if not cups.is_installed():
        open_file(pdf, "printer or PDF viewer")
        return click.echo("CUPS is not installed, so it is open in your viewer. Print it at 100% (actual size).")
    plan = Printer(printer).plan(pdf, copies, paper)
    if plan.is_cut_out:
        click.echo("It goes in the middle of {:.0f} x {:.0f} mm paper, with crop marks.".format(*plan.stock.size))
    elif loading := plan.printer.setup.loading(*plan.size):
        click.echo(loading)
    jobs = plan.run(lambda: click.confirm(f"The fronts are sent. {TURN_OVER} Print the backs?", True, abort=True))
    click.echo(f"Sent as {' and '.join(f'job {plan.printer.name}-{number}' for number in jobs)}.")
