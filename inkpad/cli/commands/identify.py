"""`inkpad identify`."""

from collections.abc import Iterator
from pathlib import Path

import click

from inkpad.cli.commands.enroll import trace_pictures
from inkpad.errors import HandError, InkError
from inkpad.hand.hand import Hand
from inkpad.hand.identifying import STRANGER_BELOW, rank_hands
from inkpad.hand.store import Store
from inkpad.ink.reading import read_samples
from inkpad.scan.pictures import read_transcript
from inkpad.storage.pictures import is_picture


@click.command()
@click.argument("file", type=Path)
@click.option("--text", help="What the writing says, for a picture or a file with no labels.")
@click.option("--transcript", type=Path, help="A file of that text.")
def identify(file: Path, text: str | None, transcript: Path | None) -> None:
    """Rank your hands (or the demo hands, if you have none) by how like a file's ink or picture they are."""
    if transcript and text is not None:
        raise click.UsageError("give --text or --transcript, not both")
    text = read_transcript(transcript) if transcript else text
    samples = trace_pictures([file], text) if is_picture(file) else read_samples(file, text)
    if not all(sample.text.strip() for sample in samples):
        raise InkError(f"{file} does not say what it reads; add --text")
    if not (matches := rank_hands(samples, list(_stored_hands()))):
        raise HandError("no hand could be opened")
    for match in matches:
        click.echo(f"{match.likeness:5.2f}  {match.hand.name}")
    if matches[0].likeness < STRANGER_BELOW:
        click.echo("None of them is much like this ink.")


def _stored_hands() -> Iterator[Hand]:
    store = Store()
    for name in store.names() or store.demo_names():
        try:
            yield Hand.load(name)
        except HandError as error:
            click.echo(f"Left out {name}: {error}", err=True)
