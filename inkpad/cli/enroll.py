"""`inkpad enroll`."""

from pathlib import Path

import click

from inkpad.cli.wording import count, coverage
from inkpad.hand.hand import Hand


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--text", help="What the ink reads, for a file with no labels.")
def enroll(name: str, files: tuple[Path, ...], text: str | None) -> None:
    """Learn a hand from InkML or UNIPEN files, or add ink to it."""
    done = Hand.enroll(name, *files, text=text)
    click.echo(f"Added {count(done.added, 'sample')} to {done.hand.name}.")
    if done.already_there:
        click.echo(f"{count(done.already_there, 'sample')} had been enrolled before.")
    if done.relabelled:
        click.echo(f"Corrected the text of {count(done.relabelled, 'sample')} enrolled before.")
    for sample in done.set_aside:
        click.echo(f"Set aside {sample.text[:60]!r}: {sample.reason}.")
    click.echo(coverage(done.hand))
