"""`inkpad printer`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.page.paper_policy import usual_paper
from inkpad.printing import colour_target, feed_check, spooler
from inkpad.printing.setups import Setup, save_setup
from inkpad.storage import files

paper_option = click.option("--paper", default=usual_paper, help="The plain paper in the printer.")


@click.group(invoke_without_command=True)
@click.pass_context
def printer(context: click.Context) -> None:
    """List printers, and set one up for stationery."""
    if context.invoked_subcommand is None:
        names = spooler.list_printers()
        click.echo("\n".join(f"{name}: {_described(spooler.setup_of(name))}" for name in names) or "No printers.")


@printer.command()
@options.printer
@paper_option
def test(printer: str | None, paper: str) -> None:
    """Find the feed direction, offset and two-sided order, on two plain sheets."""
    sheets = feed_check.FeedTest(printer, paper)
    click.confirm(f"{feed_check.PREPARATION} Print?", True, abort=True)
    sheets.print_fronts()
    sheets.lines = {
        edge: click.prompt(f"How many mm from the {edge} edge is its line?", mm) for edge, mm in sheets.lines.items()
    }
    sheets.answers |= {question: click.confirm(question, None) for question in feed_check.FRONTS}
    if sheets.needs_backs:
        click.confirm(f"{spooler.TURN_OVER} Print the backs?", True, abort=True)
        sheets.print_backs()
        sheets.answers |= {question: click.confirm(question, None) for question in feed_check.BACKS}
    _report(sheets.save())


@printer.command("set")
@options.printer
@click.option("--right", type=float, help="Move all printing this many mm right.")
@click.option("--down", type=float, help="Move it this many mm down.")
@click.option("--margin", type=float, help="The border that the printer cannot reach, in mm.")
@click.option("--duplex", type=click.Choice(["auto", "manual"]), help="Who turns the paper over.")
@click.option("--forget-colours", is_flag=True, help="Drop the colour calibration.")
def set_(printer: str | None, forget_colours: bool, **settings: Any) -> None:
    """Change what is known of a printer."""
    _save(
        printer,
        spooler.setup_of(printer).changed(**options.given(settings | {"colours": () if forget_colours else None})),
    )


@printer.command()
@options.printer
@paper_option
@click.option("-o", "--output", type=Path, help="Save it as a PDF instead of printing it.")
@options.force
def target(printer: str | None, paper: str, output: Path | None, force: bool) -> None:
    """Print the colour target, best on the card that you will use."""
    if output:
        files.save_file(output, colour_target.colour_target(paper), overwrite=force)
    else:
        spooler.print_pdf(colour_target.colour_target(paper), printer)
    click.echo("Scan the print in colour, with automatic corrections off, then run `inkpad printer calibrate SCAN`.")


@printer.command()
@click.argument("scan", type=Path)
@options.printer
def calibrate(scan: Path, printer: str | None) -> None:
    """Learn a printer's colours from a scan of its target."""
    _save(printer, spooler.setup_of(printer).changed(colours=colour_target.read_target(scan)))


@printer.command()
@click.argument("scan", type=Path)
def ink(scan: Path) -> None:
    """Give the colour of the writing in a scan, for --colour."""
    click.echo(colour_target.ink_colour(scan))


def _save(printer: str | None, setup: Setup) -> None:
    save_setup(spooler.name_of(printer), setup)
    _report(setup)


def _report(setup: Setup) -> None:
    click.echo(f"Saved: {_described(setup)}. {setup.loading()}".strip())


def _described(setup: Setup) -> str:
    colours = "calibrated" if setup.colours else "not calibrated"
    return (
        f"moved {setup.right:g} mm right and {setup.down:g} mm down, margin {setup.margin:g} mm, "
        f"{f'{setup.duplex} duplex, ' * bool(setup.duplex)}colours {colours}"
    )
