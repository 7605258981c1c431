"""`inkpad enroll`."""

from pathlib import Path

import click

from inkpad.cli.wording import count, coverage
from inkpad.files import MEGABYTE, decode, read_bytes
from inkpad.hand.hand import Hand
from inkpad.ink.ink import Sample
from inkpad.runtime.models import current_models
from inkpad.scan.pictures import is_picture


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
        text = "\n".join(decode(read_bytes(path, MEGABYTE), str(path)) for path in transcripts)
    if pictures := [path for path in files if is_picture(path)]:
        done = Hand.enroll(name, *(path for path in files if path not in pictures), *_trace(pictures, text))
    else:
        done = Hand.enroll(name, *files, text=text)
    click.echo(f"Added {count(done.added, 'sample')} to {done.hand.name}.")
    if done.already_there:
        click.echo(f"{count(done.already_there, 'sample')} had been enrolled before.")
    if done.relabelled:
        click.echo(f"Corrected the text of {count(done.relabelled, 'sample')} enrolled before.")
    for sample in done.set_aside:
        click.echo(f"Set aside {sample.text[:60]!r}: {sample.reason}.")
    click.echo(coverage(done.hand))


def _trace(pictures: list[Path], transcript: str | None) -> list[Sample]:
    from tqdm import tqdm

    from inkpad.scan.paper import trace_files

    with tqdm(total=1.0, bar_format="{l_bar}{bar}|", leave=False, disable=None) as bar:

        def show(page: str, share: float) -> None:
            bar.n = share
            bar.set_description(f"Reading {page}")

        traced = trace_files(pictures, transcript, current_models(), show)
    click.echo("\n".join(traced.notes))
    return traced.samples
