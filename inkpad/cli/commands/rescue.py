"""`inkpad rescue`."""

from pathlib import Path

import click

from inkpad.hand.store import Store
from inkpad.workflows.keeping import rescuing


@click.command()
@click.argument("file", type=Path)
@click.option("-o", "--output", type=Path, help="Where to save it. [default: beside FILE, or in place if it is kept]")
def rescue(file: Path, output: Path | None) -> None:
    """Save what is sound in a damaged hand, draft, card or merge job. FILE may be a hand's name."""
    if not file.is_file() and file.name == str(file) and not file.suffix:
        file = Store().path(Store().require(file.name))
    done = rescuing.rescue(file, output)
    click.echo(f"Rescued {'part' if done.lost else 'all'} of the {done.kind}, as {done.path}.")
    for lost in done.lost:
        click.echo(f"Lost: {lost}")
    if done.path == file:
        click.echo("The file as it was is in `inkpad bin`.")
