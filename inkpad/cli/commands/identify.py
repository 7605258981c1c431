"""`inkpad identify`."""

from pathlib import Path

import click

from inkpad.cli.commands.enroll import given_text
from inkpad.cli.reports import progress_bar
from inkpad.cli.user_files import encoding_option
from inkpad.hand import identifying


@click.command()
@click.argument("file", type=Path)
@click.option("--text", help="What the writing says, for a picture or a file with no labels.")
@click.option("--transcript", "transcripts", multiple=True, type=Path, help="A file of that text.")
@encoding_option
def identify(file: Path, text: str | None, transcripts: tuple[Path, ...]) -> None:
    """Rank your hands (or the demo hands, if you have none) by how like a file's ink or picture they are."""
    with progress_bar("Reading") as progress:
        found = identifying.identify(file, text=given_text(text, transcripts), progress=progress)
    for note in found.notes:
        click.echo(note, err=True)
    for match in found.matches:
        click.echo(f"{match.likeness:5.2f}  {match.hand.name}")
    if found.matches[0].likeness < identifying.STRANGER_BELOW:
        click.echo("None of them is much like this ink.")
