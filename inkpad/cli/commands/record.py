"""`inkpad record`."""

import datetime
import os
import signal
from pathlib import Path

import click

from inkpad.cli.reports import count
from inkpad.errors import FileError, InkError
from inkpad.ink.ink import Sample
from inkpad.ink.writing import writer_for
from inkpad.storage import files
from inkpad.tablet.recorder import take_ink
from inkpad.tablet.resampling import RATE_HZ


@click.command()
@click.option("-o", "--output", type=Path, required=True, help="A .inkml or .unipen file.")
@click.option("--replay", type=Path, help="A recording made by evemu-record or evtest.")
@click.option("--device", help="An event node or a serial port. By default, any pen that is attached.")
@click.option("--text", default="", help="What the ink reads, so that it can be enrolled.")
@click.option("--left-handed", is_flag=True, help="The tablet is turned round. Has no effect on a screen.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long, not at Ctrl+C.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def record(
    output: Path,
    replay: Path | None,
    device: str | None,
    text: str,
    left_handed: bool,
    seconds: float | None,
    force: bool,
) -> None:
    """Save a pen's strokes as InkML or UNIPEN. Ctrl+C stops and saves."""
    if replay and (device or seconds):
        raise click.UsageError("--replay cannot go with --device or --seconds.")
    # Writing cannot be done again, so find out first whether it could be saved.
    write = writer_for(output)
    files.refuse_to_replace(output, force)
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise FileError(f"cannot save {output}: its folder is missing or read-only")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # A plain `kill` saves, as Ctrl+C does.
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, before))
    take = take_ink(
        replay=replay,
        device=device,
        left_handed=left_handed,
        seconds=seconds,
        tell=lambda news: click.echo(f"{news} Press Ctrl+C to stop and save.", err=True),
    )
    if not len(take.ink.ends):
        raise InkError(f"the pen never touched {take.surface.name}, so nothing was saved")
    about = {"device": take.surface.name, "rate": str(RATE_HZ)}
    if not replay:
        about["date"] = datetime.date.today().isoformat()
    files.save_file(output, write([Sample(text, take.ink)], about), overwrite=force)
    click.echo(f"Saved {count(len(take.ink.ends), 'stroke')} ({count(len(take.ink.xy), 'point')}) to {output}.")
