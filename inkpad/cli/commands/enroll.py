"""`inkpad enroll`."""

import sys
from pathlib import Path

import click

from inkpad.cli.reports import count, coverage
from inkpad.hand.hand import Hand
from inkpad.hand.identifying import looks_like_someone_else
from inkpad.hand.store import Store
from inkpad.ink.ink import Sample
from inkpad.ink.reading import read_samples
from inkpad.runtime.models import current_models
from inkpad.scan.pictures import read_transcript
from inkpad.storage.pictures import is_picture


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--text", help="What the writing says, for a picture or a file with no labels.")
@click.option("--transcript", "transcripts", multiple=True, type=Path, help="A file of that text. May be repeated.")
def enroll(name: str, files: tuple[Path, ...], text: str | None, transcripts: tuple[Path, ...]) -> None:
    """Learn a hand, or add to it, from pen ink (InkML, UNIPEN) or from paper (JPEG, PNG, TIFF, HEIC, PDF)."""
    if transcripts:
        if text is not None:
            raise click.UsageError("give --text or --transcript, not both")
        text = "\n".join(map(read_transcript, transcripts))
    pictures = [path for path in files if is_picture(path)]
    pen_files = [path for path in files if path not in pictures]
    pen_text, traced = (None, trace_pictures(pictures, text)) if pictures else (text, [])
    if Store().find(name):
        _check_writer(Hand.load(name), [*traced, *(own for path in pen_files for own in read_samples(path, pen_text))])
    done = Hand.enroll(name, *pen_files, *traced, text=pen_text)
    click.echo(f"Added {count(done.added, 'sample')} to {done.hand.name}.")
    if done.already_there:
        click.echo(f"{count(done.already_there, 'sample')} had been enrolled before.")
    if done.relabelled:
        click.echo(f"Corrected the text of {count(done.relabelled, 'sample')} enrolled before.")
    for sample in done.set_aside:
        click.echo(f"Set aside {sample.text[:60]!r}: {sample.reason}.")
    click.echo(coverage(done.hand))


def _check_writer(hand: Hand, samples: list[Sample]) -> None:
    """Scripts have nobody to ask, so they are only told."""
    if looks_like_someone_else(samples, hand):
        doubt = f"This ink does not look like {hand.name}'s."
        if sys.stdin.isatty():
            click.confirm(f"{doubt} Add it all the same?", abort=True)
        else:
            click.echo(f"{doubt} If it is someone else's, `inkpad hands exclude` takes its session out.", err=True)


def trace_pictures(pictures: list[Path], transcript: str | None) -> list[Sample]:
    """With a progress bar, and a line about each page."""
    from tqdm import tqdm

    from inkpad.scan.samples import trace_files

    with tqdm(total=1.0, bar_format="{l_bar}{bar}|", leave=False, disable=None) as bar:

        def show(page: str, share: float) -> None:
            bar.n = share
            bar.set_description(f"Reading {page}")

        traced = trace_files(pictures, transcript, current_models(), show)
    click.echo("\n".join(traced.notes))
    return traced.samples
