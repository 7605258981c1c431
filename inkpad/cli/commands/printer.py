"""`inkpad printer`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.printing import colour_target, feed_check
from inkpad.printing.printer import Printer
from inkpad.printing.setups import Setup
from inkpad.storage import files

paper_option = click.option("--paper", help="The plain paper in the printer. [default: its usual paper]")


@click.group(invoke_without_command=True)
@click.pass_context
def printer(context: click.Context) -> None:
    """List printers, and set one up for stationery."""
    if context.invoked_subcommand is None:
        click.echo("\n".join(f"{own.name}: {_described(own.setup)}" for own in Printer.all()) or "No printers.")


@printer.command()
@options.printer
@paper_option
def test(printer: str | None, paper: str | None) -> None:
    """Find the feed direction, offset and two-sided order, on two plain sheets."""
    sheets = feed_check.FeedCheck(Printer(printer), paper)
    click.confirm(f"{feed_check.PREPARATION} Print?", True, abort=True)
    sheets.print_fronts()
    sheets.lines = {
        edge: click.prompt(f"How many mm from the {edge} edge is its line?", mm) for edge, mm in sheets.lines.items()
    }
    sheets.answers |= {question: click.confirm(feed_check.QUESTIONS[question], None) for question in feed_check.FRONTS}
    if sheets.needs_backs:
        click.confirm(f"{feed_check.TURN_OVER} Print the backs?", True, abort=True)
        sheets.print_backs()
        sheets.answers |= {
            question: click.confirm(feed_check.QUESTIONS[question], None) for question in feed_check.BACKS
        }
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
    _report(Printer(printer).set_up(**options.given(settings | {"colours": () if forget_colours else None})))


@printer.command()
@options.printer
@paper_option
@click.option("-o", "--output", type=Path, help="Save it as a PDF instead of printing it.")
@options.force
def target(printer: str | None, paper: str | None, output: Path | None, force: bool) -> None:
    """Print the colour target, best on the card that you will use."""
    content = colour_target.colour_target(paper or Printer(printer).plain_paper)
    if output:
        files.save_file(output, content, overwrite=force)
    else:
        Printer(printer).print(content)
    click.echo("Scan the print in colour, with automatic corrections off, then run `inkpad printer calibrate SCAN`.")


@printer.command()
@click.argument("scan", type=Path)
@options.printer
def calibrate(scan: Path, printer: str | None) -> None:
    """Learn a printer's colours from a scan of its target."""
    _report(Printer(printer).calibrate(scan))


@printer.command()
@click.argument("scan", type=Path)
def ink(scan: Path) -> None:
    """Give the colour of the writing in a scan, for --colour."""
    click.echo(colour_target.ink_colour(scan))


def _report(setup: Setup) -> None:
    click.echo(f"Saved: {_described(setup)}. {setup.loading()}".strip())


def _described(setup: Setup) -> str:
    colours = "calibrated" if setup.colours else "not calibrated"
    return (
        f"moved {setup.right:g} mm right and {setup.down:g} mm down, margin {setup.margin:g} mm, "
        f"{f'{setup.duplex} duplex, ' * bool(setup.duplex)}colours {colours}"
    )
