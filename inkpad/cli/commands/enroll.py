"""`inkpad enroll`."""

import sys
from functools import partial
from pathlib import Path

import click

from inkpad.cli.reports import count, coverage, progress_bar
from inkpad.cli.user_files import encoding_option, read_text
from inkpad.hand.hand import Hand
from inkpad.hand.identifying import looks_like_someone_else
from inkpad.hand.store import Store
from inkpad.ink.ink import Sample


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--text", help="What the writing says, for a picture or a file with no labels.")
@click.option("--transcript", "transcripts", multiple=True, type=Path, help="A file of that text. May be repeated.")
@encoding_option
def enroll(name: str, files: tuple[Path, ...], text: str | None, transcripts: tuple[Path, ...]) -> None:
    """Learn a hand, or add to it, from pen ink (InkML, UNIPEN, tablets' notes) or from paper (pictures, PDFs)."""
    with progress_bar("Reading") as progress:
        said, check = given_text(text, transcripts), partial(_check_writer, name)
        done = Hand.enroll(name, *files, text=said, progress=progress, before_adding=check)
    for note in done.notes:
        click.echo(note)
    click.echo(f"Added {count(done.added, 'sample')} to {done.hand.name}.")
    if done.already_there:
        click.echo(f"{count(done.already_there, 'sample')} had been enrolled before.")
    if done.relabelled:
        click.echo(f"Corrected the text of {count(done.relabelled, 'sample')} enrolled before.")
    for sample in done.set_aside:
        click.echo(f"Set aside {sample.text[:60]!r}: {sample.reason}.")
    click.echo(coverage(done.hand))


def _check_writer(name: str, samples: list[Sample]) -> None:
    """Scripts have nobody to ask, so they are only told."""
    if Store().find(name) and looks_like_someone_else(samples, hand := Hand.load(name)):
        doubt = f"This ink does not look like {hand.name}'s."
        if sys.stdin.isatty():
            click.confirm(f"{doubt} Add it all the same?", abort=True)
        else:
            click.echo(f"{doubt} If it is someone else's, `inkpad hands exclude` takes its session out.", err=True)


def given_text(text: str | None, transcripts: tuple[Path, ...]) -> str | None:
    if transcripts and text is not None:
        raise click.UsageError("give --text or --transcript, not both")
    return "\n".join(map(read_text, transcripts)) if transcripts else text
